// A joint is a few rows. Each is one coordinate q between its two ends, such as a gap along an axis, with a
// force along it that is to be found. That force gives q the acceleration that the row asks for:
// - A hard row holds q at zero. Rounding and truncation fade as a critically damped swing (Baumgarte 1972).
// - A limit is the same at a far higher frequency, but can only push.
// - A damper's force is taken at the velocity that it will leave, which is stable at any strength.
// The struct Joint is defined in plugins/boundaries/solids/shared_structs.cpp.

enum { hinge_joint, slider_joint, spring_joint };
// A joint's hard rows come first.
enum { limit_row = DIMENSIONS == 3 ? 5 : 2, damper_row, rows_of_joint };

typedef struct {
  // What a unit of its force does: the force on the body, whose opposite acts on the other end; the torques
  // on both about their centres; and the part of the first that is not that force's lever.
  real4 direction, torques[2], twist;
  // The accelerations that this gives to both ends.
  real4 accelerations[2], spin_rates[2];
  // What q's acceleration lacks with no force, and how much less it needs for each unit of force.
  real lack, compliance;
  real pivot, force;
  // The indices of the two bodies. The second is -1 for a wall or the world.
  int bodies[2];
  int is_active, unused;
} Row;

// One end of a joint. The frame has the velocities that are expected at the time of the loads. A body has so
// far been kicked only to the middle of the step, and has the accelerations that it would have if it were
// free.
typedef struct {
  Frame frame;
  real4 remainder, arm;
  real4 velocity, spin;
  int body;
} End;

End end_of(int index, bool is_body, real4 arm, global const Body* bodies, global const Frame* frames) {
  End end = {
      .frame = {.center = arm, .rotation = {(real4)(1, 0, 0, 0), (real4)(0, 1, 0, 0), (real4)(0, 0, 1, 0)}},
      .body = is_body ? index : -1};
  if (index < 0) return end;
  end.frame = frames[index];
  end.arm = product(end.frame.rotation, arm);
  end.velocity = end.frame.velocity, end.spin = end.frame.spin;
  if (!is_body) return end;
  global const Body* body = bodies + index;
  end.frame.center = body->center.value, end.remainder = body->center.remainder;
  end.velocity = body->velocity.value, end.spin = body->spin.value;
  end.frame.acceleration = body->acceleration, end.frame.spin_rate = body->spin_rate;
  return end;
}

real4 velocity_of_point(const End* end) { return end->frame.velocity + cross(end->frame.spin, end->arm); }

// A coordinate with its rate, that rate halfway through the step, and the part of its acceleration that comes
// from velocities alone.
typedef struct {
  real value, rate, early_rate, curving;
  real4 direction, torques[2], twist;
} Coordinate;

Coordinate with_rates(Coordinate q, const End* ends) {
  q.rate = dot(q.direction, ends[0].frame.velocity - ends[1].frame.velocity) +
           dot(q.torques[0], ends[0].frame.spin) + dot(q.torques[1], ends[1].frame.spin);
  q.early_rate = dot(q.direction, ends[0].velocity - ends[1].velocity) + dot(q.torques[0], ends[0].spin) +
                 dot(q.torques[1], ends[1].spin);
  return q;
}

// The gap along a direction. `spin` is that at which the direction turns.
Coordinate gap_along(real4 direction, real4 spin, real4 gap, const End* ends) {
  real4 curving = -2 * cross(spin, velocity_of_point(ends) - velocity_of_point(ends + 1));
  for (int k = 0; k < 2; ++k)
    curving += (k == 0 ? 1 : -1) * cross(ends[k].frame.spin, cross(ends[k].frame.spin, ends[k].arm));
  const Coordinate q = {.value = dot(direction, gap),
                        .curving = dot(direction, curving),
                        .direction = direction,
                        .torques = {cross(ends[0].arm, direction), -cross(ends[1].arm, direction)}};
  return with_rates(q, ends);
}

// The turn about an axis that the other end carries.
Coordinate turn_about(real4 axis, real angle, const End* ends) {
  const Coordinate q = {
      .value = angle,
      .curving = dot(cross(ends[1].frame.spin, axis), ends[0].frame.spin - ends[1].frame.spin),
      .torques = {axis, -axis},
      .twist = axis};
  return with_rates(q, ends);
}

// The row that asks for that acceleration of a coordinate.
Row row_for(Coordinate q, real wanted, const End* ends, global const Body* bodies) {
  Row row = {.direction = q.direction,
             .torques = {q.torques[0], q.torques[1]},
             .twist = q.twist,
             .lack = wanted - q.curving,
             .bodies = {ends[0].body, ends[1].body},
             .is_active = 1};
  for (int k = 0; k < 2; ++k) {
    const real4 force = k == 0 ? q.direction : -q.direction;
    row.lack -= dot(force, ends[k].frame.acceleration) + dot(q.torques[k], ends[k].frame.spin_rate);
    if (ends[k].body < 0) continue;
    const Body body = bodies[ends[k].body];
    row.accelerations[k] = SPATIAL(body.moves) * force / body.moves.w;
    row.spin_rates[k] = over_inertia(&body, &ends[k].frame, q.torques[k]);
  }
  return row;
}

Row hard_row(Coordinate q, real frequency, const End* ends, global const Body* bodies) {
  return row_for(q, -frequency * (2 * q.rate + frequency * q.value), ends, bodies);
}

// A joint as it is now: its free coordinate, and the rows that hold the others.
typedef struct {
  End ends[2];
  Coordinate free;
  Coordinate held[limit_row];
  int held_count;
} Posture;

// A hinge's angle counts on from `last_value`, past whole turns.
void find_posture(Posture* posture, global const Joint* joint, real last_value, global const Body* bodies,
                  global const Frame* frames, real4 period) {
  End* ends = posture->ends;
  ends[0] = end_of((int)joint->ends.x, true, joint->arms[0], bodies, frames);
  ends[1] = end_of((int)joint->ends.y, joint->ends.z > 0, joint->arms[1], bodies, frames);
  real4 gap = SPATIAL(ends[0].frame.center - ends[1].frame.center) + ends[0].arm - ends[1].arm;
  gap = nearest_image(gap, period) + SPATIAL(ends[0].remainder - ends[1].remainder);
  const int type = (int)joint->ends.w;
  Coordinate* held = posture->held;
  posture->held_count = type == spring_joint ? 0 : limit_row;
  if (type == spring_joint) {
    posture->free = gap_along(dot(gap, gap) > 0 ? normalize(gap) : (real4)0, 0, gap, ends);
    return;
  }
  const real4 axis = product(ends[1].frame.rotation, joint->axes[1]),
              across = product(ends[1].frame.rotation, joint->acrosses[1]), third = cross(axis, across),
              own_across = product(ends[0].frame.rotation, joint->acrosses[0]),
              tilt = cross(axis, product(ends[0].frame.rotation, joint->axes[0]));
  const real angle = atan2(dot(third, own_across), dot(across, own_across));
  if (type == hinge_joint) {
    const real turn = 2 * (real)M_PI_F;
    posture->free = turn_about(axis, angle + turn * rint((last_value - angle) / turn), ends);
    for (int k = 0; k < DIMENSIONS; ++k)
      *held++ = gap_along((real4)(k == 0, k == 1, k == 2, 0), 0, gap, ends);
  } else {
    // The other end holds the body where that is now.
    ends[1].arm += gap;
    posture->free = gap_along(axis, ends[1].frame.spin, gap, ends);
    *held++ = gap_along(across, ends[1].frame.spin, gap, ends);
    if (DIMENSIONS == 3) {
      *held++ = gap_along(third, ends[1].frame.spin, gap, ends);
      *held++ = turn_about(axis, angle, ends);
    } else {
      *held++ = turn_about(third, dot(third, tilt), ends);
    }
  }
  if (DIMENSIONS == 2) return;
  *held++ = turn_about(across, dot(across, tilt), ends);
  *held++ = turn_about(third, dot(third, tilt), ends);
}
