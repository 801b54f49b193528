// What the algorithms share. An array is cut into chunks, and one work-group works through each. GROUP_SIZE
// is a power of two: up to 256 in the GPU's shape, and 1 in the CPU's, where a loop that strides by it
// becomes a plain loop.

// Oclgrind cannot run an inlined function that has a `restrict` argument; a kernel may have them.
#define INLINE static inline __attribute__((always_inline))
#define ITEM (GROUP_SIZE == 1 ? 0U : (uint)get_local_id(0))
#define GROUP ((uint)get_group_id(0))
#define GROUPS ((uint)get_num_groups(0))
#define GROUP_KERNEL kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1)))

// A group's values stand in up to 16 rows of up to 16. The 17th place of a row holds its total, and keeps the
// rows in different memory banks.
#define SCRATCH_COLUMNS (GROUP_SIZE < 16 ? GROUP_SIZE : 16)
#define SCRATCH_ROWS (GROUP_SIZE / SCRATCH_COLUMNS)
#define SCRATCH_SIZE (16 * 17 + 1)

INLINE void synchronize(void) {
  if (GROUP_SIZE > 1) barrier(CLK_LOCAL_MEM_FENCE);
}

// Replaces `count` values with the sums before them, and returns their total.
INLINE number scan_in_turn(local number* values, uint count, uint stride) {
  number sum = 0;
#pragma unroll
  for (uint k = 0; k < count; ++k) {
    const number value = values[k * stride];
    values[k * stride] = sum;
    sum += value;
  }
  return sum;
}

// The sum of `value` over the work-items before this one, and in `total` over all. All must call it.
INLINE number group_scan(number value, local number* scratch, number* total) {
#if GROUP_SIZE == 1
  *total = value;
  return 0;
#else
  const uint row = ITEM / 16;
  scratch[ITEM + row] = value;
  synchronize();
  if (ITEM < SCRATCH_ROWS) scratch[17 * ITEM + 16] = scan_in_turn(scratch + 17 * ITEM, SCRATCH_COLUMNS, 1);
  synchronize();
  if (ITEM == 0) scratch[SCRATCH_SIZE - 1] = scan_in_turn(scratch + 16, SCRATCH_ROWS, 17);
  synchronize();
  const number before = scratch[17 * row + 16] + scratch[ITEM + row];
  *total = scratch[SCRATCH_SIZE - 1];
  synchronize();
  return before;
#endif
}
