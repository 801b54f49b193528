kernel void find_depths(uint count, global const real* positions, uint box_count, global const real4* boxes,
                        real4 period, real spacing, global real* depths) {
  const size_t k = get_global_id(0);
  if (k < count) depths[k] = depth_in(load_point(positions, k), box_count, boxes, period) / spacing;
}
