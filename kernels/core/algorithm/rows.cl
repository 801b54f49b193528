// Moves rows by index. A row is `words` of `word`, whatever its type, so one program serves every array.

GROUP_KERNEL void sequence(uint size, uint chunk_size, global uint* indices) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) indices[row] = row;
}

INLINE void gather_rows(uint rows, uint words, global const word* from, global const uint* indices,
                        global word* to) {
#if GROUP_SIZE == 1
  for (size_t row = 0; row < rows; ++row) {
    for (uint k = 0; k < words; ++k) to[row * words + k] = from[(size_t)indices[row] * words + k];
  }
#else
  // Neighbouring work-items take neighbouring words, not rows, so that their stores coalesce.
#pragma unroll 4
  for (uint k = ITEM; k < rows * words; k += GROUP_SIZE) {
    to[k] = from[(size_t)indices[k / words] * words + k % words];
  }
#endif
}

GROUP_KERNEL void gather(uint size, uint chunk_size, uint words, global const void* restrict values,
                         global const uint* restrict indices, global void* restrict result) {
  const uint begin = GROUP * chunk_size, rows = min(chunk_size, size - begin);
  global word* to = (global word*)result + (size_t)begin * words;
  // The commonest rows get a loop of their own, in which their length is a constant.
  switch (words) {
    case 1: gather_rows(rows, 1, values, indices + begin, to); break;
    case 2: gather_rows(rows, 2, values, indices + begin, to); break;
    case 3: gather_rows(rows, 3, values, indices + begin, to); break;
    case 4: gather_rows(rows, 4, values, indices + begin, to); break;
    default: gather_rows(rows, words, values, indices + begin, to);
  }
}

// Of the rows that go to one place, the last wins. `winners` starts as zeros and counts rows from 1.
GROUP_KERNEL void find_winners(uint size, uint chunk_size, global const uint* indices, global uint* winners) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) atomic_max(winners + indices[row], row + 1);
}

GROUP_KERNEL void scatter(uint size, uint chunk_size, uint words, global const void* values,
                          global const uint* indices, global const uint* winners, global void* target) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) {
    if (winners[indices[row]] != row + 1) continue;
    global const word* from = (global const word*)values + (size_t)row * words;
    global word* to = (global word*)target + (size_t)indices[row] * words;
    for (uint k = 0; k < words; ++k) to[k] = from[k];
  }
}
