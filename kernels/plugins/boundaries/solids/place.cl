// Gives the particles of several solids the position, normal, velocity and acceleration of their frames. The
// macro EACH_SOLID from the host lists the slots of one launch.

typedef struct {
  uint count, has_normals, has_rates;
  global const real *arms, *own_normals;
  global real *positions, *normals, *spins, *velocities, *accelerations;
} Particles;

void store_point(real4 point, global real* values, size_t index) {
  values += index * DIMENSIONS;
  values[0] = point.x, values[1] = point.y;
  if (DIMENSIONS == 3) values[DIMENSIONS - 1] = point.z;
}

void place_particle(const Frame* frame, const Particles* of, uint k, real4 low, real4 period) {
  const real4 arm = product(frame->rotation, load_point(of->arms, k)), swing = cross(frame->spin, arm);
  store_point(wrapped(frame->center + arm, low, period), of->positions, k);
  if (of->has_normals) {
    store_point(product(frame->rotation, load_point(of->own_normals, k)), of->normals, k);
    store_point(DIMENSIONS == 3 ? frame->spin : frame->spin.zzzz, of->spins, k);
  }
  if (!of->has_rates) return;
  store_point(frame->velocity + swing, of->velocities, k);
  store_point(frame->acceleration + cross(frame->spin_rate, arm) + cross(frame->spin, swing),
              of->accelerations, k);
}

// `ahead` is the time since the body's last step.
Frame frame_ahead(Body body, real ahead, real4 low, real4 period) {
  drift(&body, ahead, ahead / 2, low, period);
  Frame frame = frame_of(&body);
  frame.velocity += ahead * body.acceleration;
  frame.spin += ahead * body.spin_rate;
  return frame;
}

// `place` has the solid's index, its particles, and the first of its work-groups and the one after them.
// `kind` has whether it is a body, has normals and has rates. Any other solid's frame is `turn` and `motion`.
#define SOLID_PARAMETERS(k)                                                                      \
  , uint4 place##k, uint4 kind##k, real16 turn##k, real16 motion##k, global const real *arms##k, \
      global const real *own_normals##k, global real *positions##k, global real *normals##k,     \
      global real *spins##k, global real *velocities##k, global real *accelerations##k
#define CHOOSE_SOLID(k)                                                                           \
  if (get_group_id(0) >= place##k.z && get_group_id(0) < place##k.w) {                            \
    const Particles own = {place##k.y,   kind##k.y,  kind##k.z, arms##k,       own_normals##k,    \
                           positions##k, normals##k, spins##k,  velocities##k, accelerations##k}; \
    particles = own, place = place##k, is_body = kind##k.x, turn = turn##k, motion = motion##k;   \
  }

// A solid's first work-item also leaves its frame for the kernels that follow.
kernel void PACKED(place_solids, (global real4 * frames, global const real4* bodies, real ahead, real4 low,
                                  real4 period EACH_SOLID(SOLID_PARAMETERS))) {
  UNPACK(place_solids);
  Particles particles = {0};
  uint4 place = 0;
  uint is_body = 0;
  real16 turn = 0, motion = 0;
  EACH_SOLID(CHOOSE_SOLID)
  Frame frame = {.center = turn.s0123,
                 .rotation = {turn.s4567, turn.s89ab, turn.scdef},
                 .velocity = motion.s0123,
                 .spin = motion.s4567,
                 .acceleration = motion.s89ab,
                 .spin_rate = motion.scdef};
  if (is_body) frame = frame_ahead(((global const Body*)bodies)[place.x], ahead, low, period);
  const uint item = (get_group_id(0) - place.z) * GROUP_SIZE + get_local_id(0);
  if (item == 0) ((global Frame*)frames)[place.x] = frame;
  for (uint k = item * RUN, end = min(k + RUN, particles.count); k < end; ++k)
    place_particle(&frame, &particles, k, low, period);
}
