// Sums and extrema of `number`, whose range is LOWEST to HIGHEST. A group takes one component of one chunk;
// the groups of a chunk are neighbours, and so share its rows in the cache.

typedef enum { SUM, MIN, MAX } Reduction;

// Independent partial results in each work-item: vector lanes on a CPU, loads in flight on a GPU.
#define LANES (GROUP_SIZE == 1 ? 48 : 8)

INLINE number identity(Reduction reduction) {
  return reduction == SUM ? 0 : reduction == MIN ? HIGHEST : LOWEST;
}

// Not fmin and fmax, which drop a NaN.
INLINE number combine(Reduction reduction, number a, number b) {
  if (reduction == SUM) return a + b;
  return (reduction == MIN ? b < a : b > a) | (b != b) ? b : a;
}

// Gives every work-item the result over all of them.
INLINE number group_reduce(Reduction reduction, number value, local number* scratch) {
#if GROUP_SIZE > 1
  scratch[ITEM] = value;
  synchronize();
  if (ITEM < 16) {
    for (uint k = 16; k < GROUP_SIZE; k += 16) value = combine(reduction, value, scratch[ITEM + k]);
    scratch[ITEM] = value;
  }
  synchronize();
  value = scratch[0];
  for (uint k = 1; k < SCRATCH_COLUMNS; ++k) value = combine(reduction, value, scratch[k]);
  synchronize();
#endif
  return value;
}

// This work-item's share of `count` values that lie `stride` apart. Of each `period` of them, only the one at
// `phase` is wanted; the period divides LANES.
INLINE number item_reduce(Reduction reduction, global const number* values, uint count, size_t stride,
                          uint period, uint phase) {
  number lanes[LANES];
#pragma unroll
  for (uint k = 0; k < LANES; ++k) lanes[k] = identity(reduction);
  size_t place = ITEM;
  for (; place + (LANES - 1) * GROUP_SIZE < count; place += LANES * GROUP_SIZE) {
#pragma unroll
    for (uint k = 0; k < LANES; ++k) {
      lanes[k] = combine(reduction, lanes[k], values[(place + k * GROUP_SIZE) * stride]);
    }
  }
  number result = identity(reduction);
  for (place += phase; place < count; place += period * GROUP_SIZE) {
    result = combine(reduction, result, values[place * stride]);
  }
  for (uint k = phase; k < LANES; k += period) result = combine(reduction, result, lanes[k]);
  return result;
}

INLINE number reduce_chunk(Reduction reduction, uint size, uint chunk_size, uint components,
                           global const number* values, local number* scratch) {
  const uint begin = GROUP / components * chunk_size, rows = min(chunk_size, size - begin);
  const uint component = GROUP % components;
  values += (size_t)begin * components;
  // A CPU does better to load short rows whole, as vectors, than to pick one component out of them.
  if (GROUP_SIZE == 1 && components <= 4) {
    return item_reduce(reduction, values, rows * components, 1, components, component);
  }
  return group_reduce(reduction, item_reduce(reduction, values + component, rows, components, 1, 0), scratch);
}

#define REDUCTION_KERNEL(name, reduction)                                                          \
  GROUP_KERNEL void name(uint size, uint chunk_size, uint components, global const number* values, \
                         global number* results) {                                                 \
    local number scratch[GROUP_SIZE];                                                              \
    const number result = reduce_chunk(reduction, size, chunk_size, components, values, scratch);  \
    if (ITEM == 0) results[GROUP] = result;                                                        \
  }
REDUCTION_KERNEL(reduce_sum, SUM)
REDUCTION_KERNEL(reduce_min, MIN)
REDUCTION_KERNEL(reduce_max, MAX)

// The first of `rows` values, `stride` apart, that equals `wanted`. A NaN equals a NaN here.
INLINE uint group_find(number wanted, global const number* values, uint rows, size_t stride,
                       local uint* first) {
  if (ITEM == 0) *first = UINT_MAX;
  synchronize();
  uint found = UINT_MAX;
#pragma unroll 8
  for (uint row = ITEM; row < rows; row += GROUP_SIZE) {
    const number value = values[row * stride];
    if (value == wanted || value != value) found = min(found, row);
  }
  if (found != UINT_MAX) atomic_min(first, found);
  synchronize();
  found = *first;
  synchronize();
  return found;
}

// One group for each component. The chunks' own extrema tell which chunk to search, so the rest of the array
// is not read again.
GROUP_KERNEL void find_extremum(uint size, uint chunk_size, uint chunks, int is_min,
                                global const number* values, global const number* extrema,
                                global uint* indices) {
  local number scratch[GROUP_SIZE];
  local uint first;
  const Reduction reduction = is_min ? MIN : MAX;
  number extremum = identity(reduction);
  for (uint chunk = ITEM; chunk < chunks; chunk += GROUP_SIZE) {
    extremum = combine(reduction, extremum, extrema[(size_t)chunk * GROUPS + GROUP]);
  }
  extremum = group_reduce(reduction, extremum, scratch);
  const uint begin = group_find(extremum, extrema + GROUP, chunks, GROUPS, &first) * chunk_size;
  values += (size_t)begin * GROUPS + GROUP;
  const uint row = group_find(extremum, values, min(chunk_size, size - begin), GROUPS, &first);
  if (ITEM == 0) indices[GROUP] = begin + row;
}
