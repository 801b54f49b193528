// For a group that holds many bodies. `numbers` has each particle's body, whose frame and state are at
// `first_body` plus that number.

// Each of the first `body_count` work-items also leaves a frame for the kernels that follow.
kernel void PACKED(place_many, (global real4 * frames, global const real4* bodies, real ahead, real4 low,
                                real4 period, uint first_body, uint body_count, uint count, uint has_normals,
                                global const int* numbers, global const real* arms,
                                global const real* own_normals, global real* positions, global real* normals,
                                global real* spins, global real* velocities, global real* accelerations)) {
  UNPACK(place_many);
  global const Body* own_bodies = (global const Body*)bodies + first_body;
  const uint first = get_global_id(0) * RUN;
  for (uint body = first; body < min(first + RUN, body_count); ++body)
    ((global Frame*)frames)[first_body + body] = frame_ahead(own_bodies[body], ahead, low, period);
  const Particles particles = {count,     has_normals, 1,     arms,       own_normals,
                               positions, normals,     spins, velocities, accelerations};
  Frame frame;
  for (uint k = first; k < min(first + RUN, count); ++k) {
    if (k == first || numbers[k] != numbers[k - 1])
      frame = frame_ahead(own_bodies[numbers[k]], ahead, low, period);
    place_particle(&frame, &particles, k, low, period);
  }
}

// Writes each particle's load to the row of its id, so that a body's rows follow each other in a fixed order.
// Its force is the sum of three fields, each times its part of `scales`. A field with a scale of zero is
// absent. `couples` go with the first.
kernel void PACKED(list_loads, (global const real4* frames, real4 period, uint first_body, uint count,
                                global const int* numbers, global const int* ids,
                                global const real* positions, real4 scales, global const real* forces0,
                                global const real* forces1, global const real* forces2,
                                global const real* couples, global real4* rows, uint first_row)) {
  UNPACK(list_loads);
  const uint first = get_global_id(0) * RUN;
  for (uint k = first; k < min(first + RUN, count); ++k) {
    real4 force = 0;
    if (scales.x != 0) force += scales.x * load_point(forces0, k);
    if (scales.y != 0) force += scales.y * load_point(forces1, k);
    if (scales.z != 0) force += scales.z * load_point(forces2, k);
    const real4 center = ((global const Frame*)frames)[first_body + numbers[k]].center;
    Load load = {force, cross(nearest_image(load_point(positions, k) - center, period), force)};
    if (scales.x != 0) load.torque += DIMENSIONS == 3 ? load_point(couples, k) : (real4)(0, 0, couples[k], 0);
    ((global Load*)rows)[first_row + ids[k]] = load;
  }
}
