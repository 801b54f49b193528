// What comes before and after the points are split into nodes.

kernel void pack_points(uint size, uint dimensions, global const real* coordinates, uint has_ids,
                        global const int* ids, global real4* points) {
  const uint index = get_global_id(0);
  if (index >= size) return;
  points[index] = with_id(load_row(coordinates, dimensions, index), has_ids ? ids[index] : index);
}

kernel void fit_leaves(uint size, uint depth, global const real4* points, global Box* boxes) {
  const uint rank = get_global_id(0);
  if (rank >= 1u << depth) return;
  const uint begin = run_start(size, depth, rank), end = run_start(size, depth, rank + 1);
  int lowest_id = INT_MAX;
  for (uint index = begin; index < end; ++index) lowest_id = min(lowest_id, id_of(points[index]));
  const Box box = bounds_of(points, begin, end);
  boxes[(1u << depth) + rank] = (Box){with_id(box.low.xyz, lowest_id), with_id(box.high.xyz, 0)};
}

// Fits the level that has `nodes` nodes to the one below it.
kernel void fit_parents(uint nodes, global Box* boxes, global real2* planes) {
  if (get_global_id(0) >= nodes) return;
  const uint node = nodes + get_global_id(0);
  const Box left = boxes[2 * node], right = boxes[2 * node + 1];
  boxes[node] = (Box){with_id(min(left.low.xyz, right.low.xyz), min(id_of(left.low), id_of(right.low))),
                      max(left.high, right.high)};
  // An axis on which all points agree, as z does in 2-D, parts nothing.
  const real3 gaps = left.low.xyz < right.high.xyz ? right.low.xyz - left.high.xyz : (real3)(-INFINITY);
  const uint axis = greatest_axis(gaps);
  planes[node] = (real2)(along(left.high.xyz + right.low.xyz, axis) / 2, (real)axis);
}
