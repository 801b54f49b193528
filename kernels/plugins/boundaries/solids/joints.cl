// Finds the forces of joints, exactly and all at once, and finishes the step of their bodies. One work-item
// takes each assembly: bodies that hang together by joints. The struct Reading is defined in
// plugins/boundaries/solids/shared_structs.cpp.

// The acceleration of the one row's coordinate for each unit of the other's force.
real coupling(global const Row* one, global const Row* other) {
  real sum = 0;
  for (int k = 0; k < 2; ++k) {
    for (int m = 0; m < 2; ++m) {
      if (one->bodies[k] < 0 || one->bodies[k] != other->bodies[m]) continue;
      sum += (k == 0 ? 1 : -1) * dot(one->direction, other->accelerations[m]) +
             dot(one->torques[k], other->spin_rates[m]);
    }
  }
  return sum;
}

// Solves for the forces of `count` rows by Cholesky's method, without roots. Rows that are `band` or more
// apart are not coupled. A row that earlier ones or a lock already hold, as at the second hinge of a door,
// has a pivot of zero and gets no force.
void solve_rows(global Row* rows, int count, int band, global real* factors) {
  const real least_pivot = sizeof(real) == 4 ? 2e-5f : 1e-12f;
#define FACTOR(row, column) factors[(row) * band + (row) - (column)]
  for (int i = 0; i < count; ++i) {
    rows[i].pivot = rows[i].force = 0;
    if (!rows[i].is_active) continue;
    const int first = max(i - band + 1, 0);
    const real diagonal = coupling(rows + i, rows + i) + rows[i].compliance;
    real pivot = diagonal, rest = rows[i].lack;
    for (int j = first; j < i; ++j) {
      if (rows[j].pivot == 0) continue;
      real sum = coupling(rows + i, rows + j);
      for (int k = first; k < j; ++k) {
        if (rows[k].pivot != 0) sum -= FACTOR(i, k) * FACTOR(j, k) * rows[k].pivot;
      }
      FACTOR(i, j) = sum / rows[j].pivot;
      pivot -= sum * FACTOR(i, j);
      rest -= FACTOR(i, j) * rows[j].force;
    }
    if (pivot > least_pivot * diagonal) rows[i].pivot = pivot, rows[i].force = rest;
  }
  for (int i = count - 1; i >= 0; --i) {
    if (rows[i].pivot == 0) continue;
    real force = rows[i].force / rows[i].pivot;
    for (int j = i + 1; j < min(i + band, count); ++j) {
      if (rows[j].pivot != 0) force -= FACTOR(j, i) * rows[j].force;
    }
    rows[i].force = force;
  }
#undef FACTOR
}

void apply_row(const Row* row, real force, global Body* bodies) {
  for (int k = 0; k < 2; ++k) {
    if (row->bodies[k] < 0) continue;
    bodies[row->bodies[k]].acceleration += force * row->accelerations[k];
    bodies[row->bodies[k]].spin_rate += force * row->spin_rates[k];
  }
}

// Whether a spring that can go slack pulls, or any other acts.
bool is_taut(global const Joint* joint, Coordinate q) {
  const real stretch = q.value - joint->spring.z;
  return joint->spring.w == 0 ||
         (stretch > 0 && joint->spring.x * stretch + joint->spring.y * q.early_rate > 0);
}

// Accelerates the joint's bodies by its spring, and starts its reading.
void apply_spring(global const Joint* joint, const Posture* posture, global Reading* reading,
                  global Body* bodies) {
  const Coordinate q = posture->free;
  const real force = is_taut(joint, q) ? joint->limits.z - joint->spring.x * (q.value - joint->spring.z) : 0;
  const Reading first = {(real4)(q.value, force, 0, q.rate), force * q.direction, force * q.twist};
  *reading = first;
  if (force == 0) return;
  const Row row = row_for(q, 0, posture->ends, bodies);
  apply_row(&row, force, bodies);
}

// `usual_step` is the length of a step that lands on no time.
void write_rows(global const Joint* joint, const Posture* posture, global Row* rows, real usual_step,
                global const Body* bodies) {
  for (int k = 0; k < rows_of_joint; ++k) rows[k].is_active = 0;
  // Slowly, since the rounding of positions is felt as a force that grows with the square of this frequency.
  for (int k = 0; k < posture->held_count; ++k)
    rows[k] = hard_row(posture->held[k], 0.005f / usual_step, posture->ends, bodies);

  Coordinate q = posture->free;
  if (joint->spring.y > 0 && is_taut(joint, q)) {
    rows[damper_row] = row_for(q, -q.early_rate / usual_step, posture->ends, bodies);
    rows[damper_row].compliance = 1 / (joint->spring.y * usual_step);
  }
  // A limit begins to brake some twenty steps before it is reached, and so is never passed.
  const real frequency = 0.1f / usual_step, below = q.value - joint->limits.x,
             above = joint->limits.y - q.value;
  const real side = below < above ? 1 : -1, room = fmin(below, above);
  if (room > 1e-4f - 4 * fmin(side * q.rate, (real)0) / frequency) return;
  // The room is the coordinate, so that the force must be above zero.
  q.value = room, q.rate *= side, q.curving *= side;
  q.direction *= side, q.torques[0] *= side, q.torques[1] *= side, q.twist *= side;
  rows[limit_row] = hard_row(q, frequency, posture->ends, bodies);
}

void take_forces(global const Row* rows, global Reading* reading, global Body* bodies,
                 const Posture* posture) {
  for (int k = 0; k < rows_of_joint; ++k) {
    if (rows[k].pivot == 0) continue;
    const Row row = rows[k];
    apply_row(&row, row.force, bodies);
    reading->force += row.force * row.direction;
    reading->torque += row.force * row.twist;
    if (k < limit_row) continue;
    const real force =
        row.force * (dot(row.direction, posture->free.direction) + dot(row.twist, posture->free.twist));
    reading->free.y += force;
    reading->free.z -= force * reading->free.w;
  }
}

// An assembly has the range of its joints, and that of its entries in `members`. `bands` has the width of its
// band of coupled rows, and where its factors begin.
kernel void PACKED(step_joints, (STEP_PARAMETERS, uint assembly_count, global const uint4* assemblies,
                                 global const uint2* bands, global const uint* members,
                                 global const real4* joint_values, global real4* reading_values,
                                 global real4* row_values, global real* factors, real usual_step)) {
  UNPACK(step_joints);
  if (get_global_id(0) >= assembly_count) return;
  const uint4 assembly = assemblies[get_global_id(0)];
  const uint2 band = bands[get_global_id(0)];
  global Body* all = (global Body*)bodies;
  global const Joint* joints = (global const Joint*)joint_values + assembly.x;
  global Reading* readings = (global Reading*)reading_values + assembly.x;
  global Row* rows = (global Row*)row_values + assembly.x * rows_of_joint;
  const int count = assembly.y - assembly.x;
  Posture posture;
#define FIND_POSTURE(k) \
  find_posture(&posture, joints + k, readings[k].free.x, all, (global const Frame*)frames, period)
  for (int k = 0; k < count; ++k) {
    FIND_POSTURE(k);
    apply_spring(joints + k, &posture, readings + k, all);
  }
  for (int k = 0; k < count; ++k) {
    FIND_POSTURE(k);
    write_rows(joints + k, &posture, rows + k * rows_of_joint, usual_step, all);
  }
  for (bool is_settled = false; !is_settled;) {
    solve_rows(rows, count * rows_of_joint, band.x, factors + band.y);
    // A limit that would pull lets go.
    is_settled = true;
    for (int k = limit_row; k < count * rows_of_joint; k += rows_of_joint) {
      if (rows[k].force < 0) rows[k].is_active = 0, is_settled = false;
    }
  }
  for (int k = 0; k < count; ++k) {
    FIND_POSTURE(k);
    take_forces(rows + k * rows_of_joint, readings + k, all, &posture);
  }
#undef FIND_POSTURE
  for (uint k = assembly.z; k < assembly.w; ++k) {
    Body body = all[members[k]];
    finish_step(&body, step, loads_are_from_end, has_history, low, period, BOUNDS_OF(members[k]));
    all[members[k]] = body;
  }
}
