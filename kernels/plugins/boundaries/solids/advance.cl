// The contacts of one body, for the first work-item. The torque's w is the greatest of their depths.
Load sum_contacts(uint self, global const uint4* pairs, uint pair_count, global real2* pair_values,
                  global const Load* rows, global const Frame* frames, real4 period, local Load* shared) {
  Load load = {(real4)0, (real4)0};
  for (uint k = get_local_id(0); k < pair_count; k += GROUP_SIZE) {
    const uint4 pair = pairs[k];
    if (pair.x != self && pair.y != self) continue;
    real4 force = 0, torque = 0;
    real deepest = 0;
    for (uint job = pair.z; job < pair.w; ++job)
      force += rows[job].force, torque += SPATIAL(rows[job].torque),
          deepest = fmax(deepest, rows[job].torque.w);
    // Two lattices that do not match may overlap at the start. That is no reason to leap apart.
    if (pair.x == self) pair_values[k].x = fmin(pair_values[k].x, deepest);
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

// One work-group takes each body through a step, by Newton's and Euler's equations. With loads from the
// step's end that is velocity Verlet; with loads from its start, semi-implicit Euler. It then bounds the
// speed and the acceleration of the body's particles, and the depth of its contacts.
kernel void PACKED(advance, (global real4 * bodies, global real4* frames, global const uint* load_starts,
                             global const real4* loads, global const uint4* pairs, uint pair_count,
                             global real2* pair_values, global const real4* contacts, real step,
                             uint loads_are_from_end, uint has_history, real4 gravity, real4 low,
                             real4 period, global uint* results, uint first_result)) {
  UNPACK(advance);
  local Load shared_loads[GROUP_SIZE], shared_contacts[GROUP_SIZE];
  const uint self = get_group_id(0);
  Load load = {(real4)0, (real4)0};
  for (uint row = load_starts[self] + get_local_id(0); row < load_starts[self + 1]; row += GROUP_SIZE)
    load.force += loads[2 * row], load.torque += loads[2 * row + 1];
  load = sum_over_group(load, shared_loads);
  const Load contact = sum_contacts(self, pairs, pair_count, pair_values, (global const Load*)contacts,
                                    (global const Frame*)frames, period, shared_contacts);
  if (get_local_id(0) > 0) return;

  Body body = ((global const Body*)bodies)[self];
  const Frame frame = ((global const Frame*)frames)[self];
  const real lead = loads_are_from_end ? step / 2 : 0;
  if (loads_are_from_end) drift(&body, step, lead, low, period);
  add(&body.velocity, lead * body.acceleration);
  add(&body.spin, lead * body.spin_rate);

  // An evaluation between steps, after a host's change, leaves the means as they are.
  const real memory = step > 0 ? body.turns.w / (1 + body.turns.w) : has_history && body.turns.w > 0;
  if (!is_light(&body)) {
    load.force = body.linear_mean = load.force + memory * (body.linear_mean - load.force);
    load.torque = body.angular_mean = load.torque + memory * (body.angular_mean - load.torque);
  }
  body.acceleration = SPATIAL(body.moves) * (gravity + (load.force + contact.force) / body.moves.w);
  const real4 gyroscopic = cross(frame.spin, times_inertia(&body, &frame, frame.spin));
  body.spin_rate = over_inertia(&body, &frame, SPATIAL(load.torque + contact.torque) - gyroscopic);
  if (is_light(&body)) {
    body.linear_mean = body.acceleration + memory * (body.linear_mean - body.acceleration);
    body.angular_mean = body.spin_rate + memory * (body.angular_mean - body.spin_rate);
  }

  add(&body.velocity, (step - lead) * body.acceleration);
  add(&body.spin, (step - lead) * body.spin_rate);
  if (!loads_are_from_end) drift(&body, step, 0, low, period);
  ((global Body*)bodies)[self] = body;

  const real reach = body.center.value.w, spin = length(body.spin.value);
  results += first_result + 3 * self;
  results[0] = as_uint((float)(length(body.velocity.value) + spin * reach));
  results[1] = as_uint((float)(length(body.acceleration) + length(body.spin_rate) * reach));
  results[2] = as_uint((float)contact.torque.w);
}
