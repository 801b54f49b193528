kernel void find_depths(uint count, global const real* positions, uint box_count, global const real4* boxes,
                        real4 period, real spacing, global real* depths) {
  const size_t k = get_global_id(0);
  if (k < count) depths[k] = depth_in(load_point(positions, k), box_count, boxes, period) / spacing;
}

// Counts the particles that an exchange should have seen to, and that are no spray. `limits` has depths: the
// least and the greatest for a particle in no family, the least for a guard, and the greatest for fluid.
kernel void count_late(uint count, global const real* positions, global const int* slots,
                       global const int* flags, int role, global const real* fluid_covers, uint box_count,
                       global const real4* boxes, real4 period, real spacing, real4 limits,
                       global uint* late) {
  const size_t k = get_global_id(0);
  if (k >= count || fluid_covers[k] < (real)0.5f) return;
  const real depth = depth_in(load_point(positions, k), box_count, boxes, period) / spacing;
  if (slots[k] == 0      ? depth < limits.x || depth > limits.y
      : flags[k] == role ? depth < limits.z
                         : depth > limits.w)
    atomic_inc(late);
}
