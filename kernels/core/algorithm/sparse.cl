// Matrices of `number` in compressed sparse rows.

// A long row is summed in pieces, or its later terms would be lost against the sum so far.
#define PIECE 512

// The sum over every `team_size`-th entry, from `entry` to before `end`.
INLINE number sum_entries(size_t entry, size_t end, uint team_size, global const uint* columns,
                          int has_values, global const number* values, global const number* vector,
                          size_t stride) {
  number sum = 0;
  while (entry < end) {
    const size_t stop = min(entry + (size_t)PIECE * team_size, end);
    number piece = 0;
#pragma unroll 4
    for (; entry < stop; entry += team_size) {
      piece += (has_values ? values[entry] : 1) * vector[columns[entry] * stride];
    }
    sum += piece;
  }
  return sum;
}

// The strides are arguments, so one kernel serves every order of input and output.
GROUP_KERNEL void multiply(uint size, uint chunk_size, global const uint* offsets, global const uint* columns,
                           int has_values, global const number* values, uint vector_count,
                           global const number* input, ulong input_row_stride, ulong input_vector_stride,
                           global number* restrict output, ulong output_row_stride,
                           ulong output_vector_stride) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
#if GROUP_SIZE == 1
  for (uint row = begin; row < end; ++row) {
    for (uint vector = 0; vector < vector_count; ++vector) {
      output[row * output_row_stride + vector * output_vector_stride] =
          sum_entries(offsets[row], offsets[row + 1], 1, columns, has_values, values,
                      input + vector * input_vector_stride, input_row_stride);
    }
  }
#else
  // The group splits into a team for each of its rows.
  local number shares[GROUP_SIZE];
  const uint team_size = GROUP_SIZE / chunk_size, member = ITEM % team_size, row = begin + ITEM / team_size;
  const uint first = offsets[min(row, end)] + member, last = offsets[min(row + 1, end)];
  for (uint vector = 0; vector < vector_count; ++vector) {
    shares[ITEM] = sum_entries(first, last, team_size, columns, has_values, values,
                               input + vector * input_vector_stride, input_row_stride);
    synchronize();
    if (member == 0 && row < end) {
      number sum = 0;
      for (uint k = 0; k < team_size; ++k) sum += shares[ITEM + k];
      output[row * output_row_stride + vector * output_vector_stride] = sum;
    }
    synchronize();
  }
#endif
}

// Each row's offset is the number of entries in lower rows. A search, unlike a walk from entry to entry,
// costs the same however many rows are empty.
GROUP_KERNEL void find_offsets(uint size, uint chunk_size, uint entries, global const uint* sorted_rows,
                               global uint* offsets) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) {
    uint lower = 0;
    for (uint left = entries + 1; left > 1; left -= left / 2) {
      if (sorted_rows[lower + left / 2 - 1] < row) lower += left / 2;
    }
    offsets[row] = lower;
  }
}

GROUP_KERNEL void check_offsets(uint size, uint chunk_size, uint entries, global const uint* offsets,
                                global uint* first_fault) {
  const uint begin = GROUP * chunk_size, end = min(begin + chunk_size, size);
  for (uint row = begin + ITEM; row < end; row += GROUP_SIZE) {
    const bool starts_well = row == 0 ? offsets[row] == 0 : offsets[row] >= offsets[row - 1];
    const bool ends_well = row + 1 == size ? offsets[row] == entries : offsets[row] <= entries;
    if (!starts_well || !ends_well) atomic_min(first_fault, row);
  }
}
