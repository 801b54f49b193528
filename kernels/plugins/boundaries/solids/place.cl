// Gives a solid's particles the position, normal, velocity and acceleration of its frame. The first work-item
// also leaves that frame for the kernels that follow.

#define PLACE_PARAMETERS                                                                              \
  uint solid, global real4 *frames, uint count, global const real *arms, real4 low, real4 period,     \
      global real *positions, uint has_normals, global const real *own_normals, global real *normals, \
      global real *spins, uint has_rates, global real *velocities, global real *accelerations
#define PLACE(frame)                                                                                         \
  place(frame, solid, frames, count, arms, low, period, positions, has_normals, own_normals, normals, spins, \
        has_rates, velocities, accelerations)

void store_point(real4 point, global real* values, size_t index) {
  values += index * DIMENSIONS;
  values[0] = point.x, values[1] = point.y;
  if (DIMENSIONS == 3) values[DIMENSIONS - 1] = point.z;
}

void place(const Frame* frame, PLACE_PARAMETERS) {
  if (get_global_id(0) == 0) ((global Frame*)frames)[solid] = *frame;
  for (uint k = get_global_id(0) * RUN, end = min(k + RUN, count); k < end; ++k) {
    const real4 arm = product(frame->rotation, load_point(arms, k)), swing = cross(frame->spin, arm);
    store_point(wrapped(frame->center + arm, low, period), positions, k);
    if (has_normals) store_point(product(frame->rotation, load_point(own_normals, k)), normals, k);
    if (has_normals) store_point(DIMENSIONS == 3 ? frame->spin : frame->spin.zzzz, spins, k);
    if (!has_rates) continue;
    store_point(frame->velocity + swing, velocities, k);
    store_point(frame->acceleration + cross(frame->spin_rate, arm) + cross(frame->spin, swing), accelerations,
                k);
  }
}

kernel void place_driven(real4 center, real4 row_x, real4 row_y, real4 row_z, real4 velocity, real4 spin,
                         real4 acceleration, real4 spin_rate, PLACE_PARAMETERS) {
  const Frame frame = {.center = center,
                       .rotation = {row_x, row_y, row_z},
                       .velocity = velocity,
                       .spin = spin,
                       .acceleration = acceleration,
                       .spin_rate = spin_rate};
  PLACE(&frame);
}

// `ahead` is the time since the body's last step.
kernel void place_body(global const real4* bodies, real ahead, PLACE_PARAMETERS) {
  Body body = ((global const Body*)bodies)[solid];
  drift(&body, ahead, ahead / 2, low, period);
  Frame frame = frame_of(&body);
  frame.velocity += ahead * body.acceleration;
  frame.spin += ahead * body.spin_rate;
  PLACE(&frame);
}
