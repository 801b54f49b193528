// The contacts of one body, for the first work-item. The torque's w is the greatest of their depths.
// `own_pairs` lists the pairs that it is in.
Load sum_contacts(uint self, global const uint* own_pairs, uint count, global const uint4* pairs,
                  global real2* pair_values, global real4* slips, global const ContactRow* rows,
                  global const Frame* frames, real4 period, real step, local Load* shared) {
  Load load = {(real4)0, (real4)0};
  for (uint entry = get_local_id(0); entry < count; entry += GROUP_SIZE) {
    const uint k = own_pairs[entry];
    const uint4 pair = pairs[k];
    real4 force = 0, torque = 0;
    real deepest = 0;
    for (uint job = pair.z; job < pair.w; ++job)
      force += rows[job].load.force, torque += SPATIAL(rows[job].load.torque),
          deepest = fmax(deepest, rows[job].load.torque.w);
    // Two lattices that do not match may overlap at the start. That is no reason to leap apart.
    if (pair.x == self) pair_values[k].x = fmin(pair_values[k].x, deepest);
#if HAS_MANY
    if (pair.x == self && step > 0) {
      real4 grip = 0;
      for (uint job = pair.z; job < pair.w; ++job) grip += rows[job].grip;
      slips[k] = force.w > 0 ? grip.w / force.w * (slips[k] + step / force.w * SPATIAL(grip)) : (real4)0;
    }
#endif
    if (force.w == 0) continue;
    const real depth = pair.x == self ? deepest - pair_values[k].x : 0;
    torque /= force.w;
    force = SPATIAL(force) / force.w;
    if (pair.y == self) {
      force = -force;
      torque = cross(nearest_image(frames[pair.x].center - frames[self].center, period), force) - torque;
    }
    load.force += force;
    load.torque = WITH_W(load.torque + torque, fmax(load.torque.w, depth));
  }
  return sum_over_group(load, shared);
}

// What the kernels that step bodies all take. `bounds` has three floats for each group of bodies, and starts
// at zero. `roles` has for each body the number of its group, and whether it has joints.
#define STEP_PARAMETERS                                                                                      \
  global real4 *bodies, global real4 *frames, global const uint2 *roles, real step, uint loads_are_from_end, \
      uint has_history, real4 low, real4 period, global uint *results, uint first_result
#define BOUNDS_OF(body) (results + first_result + 3 * roles[body].x)

// The bits of floats that are not negative have the order of their values, and those of a NaN come last.
void raise_bound(global uint* bound, real value) { atomic_max(bound, as_uint(fabs((float)value))); }

// The share of a running mean that stays. An evaluation between steps, after a host's change, leaves the
// means as they are.
real memory_of(const Body* body, real step, uint has_history) {
  return step > 0 ? body->turns.w / (1 + body->turns.w) : has_history && body->turns.w > 0;
}

// The rest of a step, once the accelerations are known. It bounds the speed and the acceleration of the
// body's particles.
void finish_step(Body* body, real step, uint loads_are_from_end, uint has_history, real4 low, real4 period,
                 global uint* bounds) {
  if (is_light(body)) {
    const real memory = memory_of(body, step, has_history);
    body->linear_mean = body->acceleration + memory * (body->linear_mean - body->acceleration);
    body->angular_mean = body->spin_rate + memory * (body->angular_mean - body->spin_rate);
  }
  const real rest = loads_are_from_end ? step / 2 : step;
  add(&body->velocity, rest * body->acceleration);
  add(&body->spin, rest * body->spin_rate);
  if (!loads_are_from_end) drift(body, step, 0, low, period);

  const real reach = body->center.value.w;
  raise_bound(bounds, length(body->velocity.value) + length(body->spin.value) * reach);
  raise_bound(bounds + 1, length(body->acceleration) + length(body->spin_rate) * reach);
}

// One work-group takes each body through a step, by Newton's and Euler's equations. With loads from the
// step's end that is velocity Verlet; with loads from its start, semi-implicit Euler. A body with joints is
// left for joints.cl to finish. `pulls` are the loads of attachments.
kernel void PACKED(advance, (STEP_PARAMETERS, global const uint2* load_ranges, global const real4* loads,
                             global const uint* pair_starts, global const uint* own_pairs,
                             global const uint4* pairs, global real2* pair_values, global real4* slips,
                             global const real4* contacts, global const real4* pulls, real4 gravity)) {
  UNPACK(advance);
  local Load shared_loads[GROUP_SIZE], shared_contacts[GROUP_SIZE];
  const uint self = get_group_id(0);
  Load load = {(real4)0, (real4)0};
  for (uint row = load_ranges[self].x + get_local_id(0); row < load_ranges[self].y; row += GROUP_SIZE)
    load.force += loads[2 * row], load.torque += loads[2 * row + 1];
  load = sum_over_group(load, shared_loads);
  Load contact = sum_contacts(self, own_pairs + pair_starts[self], pair_starts[self + 1] - pair_starts[self],
                              pairs, pair_values, slips, (global const ContactRow*)contacts,
                              (global const Frame*)frames, period, step, shared_contacts);
  if (get_local_id(0) > 0) return;
  raise_bound(BOUNDS_OF(self) + 2, contact.torque.w);
  contact.force += pulls[2 * self], contact.torque += pulls[2 * self + 1];

  Body body = ((global const Body*)bodies)[self];
  const Frame frame = ((global const Frame*)frames)[self];
  const real lead = loads_are_from_end ? step / 2 : 0;
  if (loads_are_from_end) drift(&body, step, lead, low, period);
  add(&body.velocity, lead * body.acceleration);
  add(&body.spin, lead * body.spin_rate);

  if (!is_light(&body)) {
    const real memory = memory_of(&body, step, has_history);
    load.force = body.linear_mean = load.force + memory * (body.linear_mean - load.force);
    load.torque = body.angular_mean = load.torque + memory * (body.angular_mean - load.torque);
  }
  body.acceleration = SPATIAL(body.moves) * (gravity + (load.force + contact.force) / body.moves.w);
  const real4 gyroscopic = cross(frame.spin, times_inertia(&body, &frame, frame.spin));
  body.spin_rate = over_inertia(&body, &frame, SPATIAL(load.torque + contact.torque) - gyroscopic);
  if (!roles[self].y) finish_step(&body, step, loads_are_from_end, has_history, low, period, BOUNDS_OF(self));
  ((global Body*)bodies)[self] = body;
}
