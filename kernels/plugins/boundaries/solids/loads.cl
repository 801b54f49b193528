// Adds up `scale` times the forces of a group's particles, and their torques about a solid's centre. Each
// work-group takes `chunk` particles, and writes one row.
kernel void sum_loads(uint count, uint chunk, global const real* forces, real scale,
                      global const real* positions, uint solid, global const real4* frames, real4 period,
                      uint first_row, global real4* rows) {
  local Load shared[GROUP_SIZE];
  const real4 center = ((global const Frame*)frames)[solid].center;
  const uint first = get_group_id(0) * chunk, end = min(first + chunk, count);
  Load load = {(real4)0, (real4)0};
  for (uint k = first + get_local_id(0); k < end; k += GROUP_SIZE) {
    const real4 force = load_point(forces, k);
    if (force.x == 0 && force.y == 0 && force.z == 0) continue;
    load.force += scale * force;
    load.torque += scale * cross(nearest_image(load_point(positions, k) - center, period), force);
  }
  load = sum_over_group(load, shared);
  if (get_local_id(0) == 0) ((global Load*)rows)[first_row + get_group_id(0)] = load;
}
