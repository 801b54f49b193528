// Points sorted into columns that run along x, and finely along each column. Macros from the host: key, the
// type of the sort keys, and WINDOW, the farthest cell from the origin; points beyond it share the last
// cells.

real4 cell_space(real4 point, real4 scale) { return clamp(point * scale, (real4)(-WINDOW), (real4)(WINDOW)); }

#ifdef READS_QUADS
// Not convert_int_rtn, which Oclgrind rounds towards zero.
int round_down(real value) { return (int)floor(value); }
#else
// Not floor, which is slow on a CPU.
int round_down(real value) { return (int)value - ((int)value > value); }
#endif

uint lower_bound(global const key* keys, uint first, uint last, key wanted) {
  while (first < last) {
    const uint middle = first + (last - first) / 2;
    if (keys[middle] < wanted) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  return first;
}

kernel void PACKED(column_keys, (uint count, global const real* points, real4 scale, int4 first_cell,
                                 int4 cells, global key* keys)) {
  UNPACK(column_keys);
  const uint k = get_global_id(0);
  if (k >= count) return;
  const real4 place = cell_space(load_point(points, k), scale);
  const int4 cell =
      clamp((int4)(round_down(place.x), round_down(place.y), round_down(place.z), 0) - first_cell, (int4)0,
            cells - 1);
  keys[k] = ((key)cell.z * cells.y + cell.y) * cells.x + cell.x;
}

// The directory holds the first point at or after each key whose last `shift` bits are zero. Work-item k
// fills BUCKETS_PER_ITEM of its entries, and copies point k to its place in the order, and among the
// quads that search.cl may read.
kernel void PACKED(finish_columns, (uint count, global const real* points, global const uint* order,
                                    global const key* keys, uint buckets, uint shift, global real4* sorted,
                                    uint has_quads, global real* quads, global uint* directory)) {
  UNPACK(finish_columns);
  const uint k = get_global_id(0);
  if (k < count) {
    const real4 point = sorted[k] = load_point(points, order[k]);
    const size_t place = (size_t)(k / 4) * 4 * DIMENSIONS + k % 4;
    if (has_quads) quads[place] = point.x, quads[place + 4] = point.y;
    if (has_quads && DIMENSIONS == 3) quads[place + 8] = point.z;
  }
  if (k >= (buckets + BUCKETS_PER_ITEM - 1) / BUCKETS_PER_ITEM) return;
  const uint begin = k * BUCKETS_PER_ITEM, end = min(begin + BUCKETS_PER_ITEM, buckets);
  uint first = lower_bound(keys, 0, count, (key)begin << shift), last = first;
  for (uint step = 16; last < count && keys[last] < (key)(end - 1) << shift; step *= 2)
    last += min(step, count - last);
  for (uint bucket = begin; bucket < end; ++bucket) {
    directory[bucket] = first = lower_bound(keys, first, last, (key)bucket << shift);
  }
}
