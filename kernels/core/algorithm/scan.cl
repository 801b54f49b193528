// Running sums. Follows reduce.cl, whose reduce_sum has left each chunk's sum in `totals`.

// The values of a tile that one work-item sums. An odd number keeps them in different memory banks.
#define RUN 9
#define TILE (RUN * GROUP_SIZE)

#define JOIN(type, width) type##width
#define EXPAND_AND_JOIN(type, width) JOIN(type, width)
#define VECTOR(width) EXPAND_AND_JOIN(number, width)

GROUP_KERNEL void scan(uint size, uint chunk_size, uint components, int is_inclusive,
                       global const number* restrict values, global const number* restrict totals,
                       global number* restrict sums) {
  local number scratch[SCRATCH_SIZE];
  const uint chunk = GROUP / components, component = GROUP % components;
  const uint begin = chunk * chunk_size, rows = min(chunk_size, size - begin);
  values += (size_t)begin * components + component;
  sums += (size_t)begin * components + component;
  const number start =
      group_reduce(SUM, item_reduce(SUM, totals + component, chunk, components, 1, 0), scratch);
  // Apart from `start`, so that small values are not lost against it one by one.
  number carried = 0;
#if GROUP_SIZE == 1
  size_t row = 0;
  for (; components == 1 && row + 8 <= rows; row += 8) {
    VECTOR(8) run = vload8(0, values + row);
    run += (VECTOR(8))((number)0, run.lo, run.s456);
    run += (VECTOR(8))((VECTOR(2))0, run.lo, run.s45);
    run += (VECTOR(8))((VECTOR(4))0, run.lo);
    const VECTOR(8) before = (VECTOR(8))((number)0, run.lo, run.s456);
    vstore8(start + (carried + (is_inclusive ? run : before)), 0, sums + row);
    carried += run.s7;
  }
  for (; row < rows; ++row) {
    const number next = carried + values[row * components];
    sums[row * components] = start + (is_inclusive ? next : carried);
    carried = next;
  }
#else
  local number tile[TILE];
  local number* run = tile + ITEM * RUN;
  for (uint first = 0; first < rows; first += TILE) {
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
      const uint place = k * GROUP_SIZE + ITEM;
      tile[place] = first + place < rows ? values[(size_t)(first + place) * components] : 0;
    }
    synchronize();
    number sum = 0, total;
    for (uint k = 0; k < RUN; ++k) sum += run[k];
    sum = group_scan(sum, scratch, &total) + carried;
    carried += total;
    for (uint k = 0; k < RUN; ++k) {
      const number next = sum + run[k];
      run[k] = start + (is_inclusive ? next : sum);
      sum = next;
    }
    synchronize();
#pragma unroll
    for (uint k = 0; k < RUN; ++k) {
      const uint place = k * GROUP_SIZE + ITEM;
      if (first + place < rows) sums[(size_t)(first + place) * components] = tile[place];
    }
  }
#endif
}
