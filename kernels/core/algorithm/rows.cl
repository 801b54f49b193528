// Moves rows by index. A row is `words` of `word`, whatever its type, so one program serves every array.

GROUP_KERNEL void PACKED(sequence, (uint size, uint chunk_size, global uint* indices)) {
  UNPACK(sequence);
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

// The commonest rows get a loop of their own, in which their length is a constant.
INLINE void gather_chunk(uint rows, uint words, global const word* from, global const uint* indices,
                         global word* to) {
  switch (words) {
    case 1: gather_rows(rows, 1, from, indices, to); break;
    case 2: gather_rows(rows, 2, from, indices, to); break;
    case 3: gather_rows(rows, 3, from, indices, to); break;
    case 4: gather_rows(rows, 4, from, indices, to); break;
    default: gather_rows(rows, words, from, indices, to);
  }
}

GROUP_KERNEL void PACKED(gather, (uint size, uint chunk_size, uint words, global const void* restrict values,
                                  global const uint* restrict indices, global void* restrict result)) {
  UNPACK(gather);
  const uint begin = GROUP * chunk_size;
  gather_chunk(min(chunk_size, size - begin), words, values, indices + begin,
               (global word*)result + (size_t)begin * words);
}

// clang-format off
#define EACH_SLOT(DO) \
  DO(0) DO(1) DO(2) DO(3) DO(4) DO(5) DO(6) DO(7) DO(8) DO(9) DO(a) DO(b) DO(c) DO(d) DO(e) DO(f)
// clang-format on
#define SLOT_PARAMETERS(k) , global const void* restrict from_##k, global void* restrict to_##k
#define CHOOSE_SLOT(k)                                 \
  if (slot == 0x##k) {                                 \
    from = from_##k, to = to_##k, words = widths.s##k; \
  }

// A gather for each of `slots` pairs of arrays, into the rows from `first` on. A slot whose bit is not set in
// `copies` gets zeros.
GROUP_KERNEL void PACKED(move_rows,
                         (uint size, uint chunk_size, uint slots, uint first, uint copies, uint16 widths,
                          global const uint* restrict indices EACH_SLOT(SLOT_PARAMETERS))) {
  UNPACK(move_rows);
  const uint slot = GROUP % slots, begin = GROUP / slots * chunk_size, rows = min(chunk_size, size - begin);
  global const word* from = 0;
  global word* to = 0;
  uint words = 0;
  EACH_SLOT(CHOOSE_SLOT)
  to += ((size_t)first + begin) * words;
  if (copies >> slot & 1) {
    gather_chunk(rows, words, from, indices + begin, to);
  } else {
    for (uint k = ITEM; k < rows * words; k += GROUP_SIZE) to[k] = 0;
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
