// A body's motion under its last accelerations.

void add(Sum* sum, real4 change) {
  change += sum->remainder;
  const real4 next = sum->value + change;
  sum->remainder = change - (next - sum->value);
  sum->value = next;
}

// Moves and turns it for `step`, at the velocity that it will have after `lead`.
void drift(Body* body, real step, real lead, real4 low, real4 period) {
  add(&body->center, step * (body->velocity.value + lead * body->acceleration));
  body->center.value = wrapped(body->center.value, low, period);
  // The turn's quaternion less 1, by the series of the sine and cosine, so that small turns keep their
  // digits.
  const real4 half_turn = step / 2 * (body->spin.value + lead * body->spin_rate),
              old = body->orientation.value;
  const real squared = dot(half_turn, half_turn), cosine_less_one = -squared / 2 * (1 - squared / 12);
  const real4 sine = half_turn * (1 - squared / 6 * (1 - squared / 20));
  add(&body->orientation, cosine_less_one * old + WITH_W(old.w * sine + cross(sine, old), -dot(sine, old)));
}

Frame frame_of(const Body* body) {
  const real4 q = body->orientation.value, twice = q * (2 / dot(q, q));
  const real4 x = q.x * twice, y = q.y * twice, z = q.z * twice;
  const Frame frame = {.center = body->center.value,
                       .rotation = {(real4)(1 - y.y - z.z, x.y - z.w, x.z + y.w, 0),
                                    (real4)(x.y + z.w, 1 - x.x - z.z, y.z - x.w, 0),
                                    (real4)(x.z - y.w, y.z + x.w, 1 - x.x - y.y, 0)},
                       .velocity = body->velocity.value,
                       .spin = body->spin.value,
                       .acceleration = is_light(body) ? body->linear_mean : body->acceleration,
                       .spin_rate = is_light(body) ? body->angular_mean : body->spin_rate};
  return frame;
}
