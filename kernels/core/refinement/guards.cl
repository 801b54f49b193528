// Guards take their values from their families. The parents write the rows of one table, at their slots, and
// the children those of another. A slot counts from 1, and a row with no mass is empty. `starts` has where
// the slots of each family's children begin, and `families` the family of each child's slot. The macro
// EACH_FIELD from the host lists the fields that are carried besides the scheme's own.

// A guard's flag, as in handover.hpp.
#define AS_CHILD 1

// The share of the way to the other level that a guard at the edge goes in a step.
#define LEAST_SHARE 0.1f
// In coarse spacings. A guard is free to spread within these of its place, and a cube's corners are 0.43 from
// its centre.
#define CENTER_SLACK 0.15f
#define CHILD_SLACK 0.7f
// The depths between which a carried field goes from the coarse level's fluxes to the fine one's.
#define OUTER_BLEND (-3.5f)
#define INNER_BLEND 4.5f
// Within this of the edge, the force on a solid goes from the one to the other.
#define PUSH_BLEND ((real)1)

#define MASS 0
#define POSITION 1
#define VELOCITY (POSITION + DIMENSIONS)
#define ACCELERATION (VELOCITY + DIMENSIONS)
#define PRESSURE (ACCELERATION + DIMENSIONS)
#define LEAST_PRESSURE (PRESSURE + 1)
#define DENSITY (LEAST_PRESSURE + 1)
#define DENSITY_RATE (DENSITY + 1)
#define PRESSURE_SLOPE (DENSITY_RATE + 1)
#define VELOCITY_SLOPE (PRESSURE_SLOPE + DIMENSIONS)
#define CARRIED (VELOCITY_SLOPE + DIMENSIONS * DIMENSIONS)
#define WIDTH (CARRIED + CARRIED_WIDTH)

#define SOURCE_PARAMETER(k, type, components, column, has_rate) , global const type* field##k
#define TARGET_PARAMETER(k, type, components, column, has_rate) , global type* field##k
#define PUBLISH(k, type, components, column, has_rate) \
  for (int part = 0; part < components; ++part)        \
    row[CARRIED + column + part] = field##k[index * components + part];

// Spray has too few neighbours for a slope.
real trust_in_slopes(real fluid_cover) { return smoothstep((real)0.1f, (real)0.3f, fluid_cover); }

kernel void publish(uint count, global const int* slots, real background_pressure, global const real* masses,
                    global const real* positions, global const real* velocities,
                    global const real* accelerations, global const real* pressures,
                    global const real* densities, global const real* density_rates,
                    global const real* fluid_covers, global const real* support_covers,
                    global const real* pressure_slopes, global const real* velocity_slopes,
                    global real* table EACH_FIELD(SOURCE_PARAMETER)) {
  const size_t index = get_global_id(0);
  if (index >= count || slots[index] <= 0) return;
  global real* row = table + (size_t)(slots[index] - 1) * WIDTH;
  row[MASS] = masses[index];
  store_point(load_point(positions, index), row + POSITION, 0);
  store_point(load_point(velocities, index), row + VELOCITY, 0);
  store_point(load_point(accelerations, index), row + ACCELERATION, 0);
  row[PRESSURE] = pressures[index], row[DENSITY] = densities[index], row[DENSITY_RATE] = density_rates[index];
  // A slope that is carried past a free surface must not invent a suction.
  row[LEAST_PRESSURE] =
      support_covers[index] < (real)0.9f ? fmin(background_pressure, pressures[index]) : -INFINITY;
  const real trust = trust_in_slopes(fluid_covers[index]);
  store_point(trust * load_point(pressure_slopes, index), row + PRESSURE_SLOPE, 0);
  for (int part = 0; part < DIMENSIONS * DIMENSIONS; ++part)
    row[VELOCITY_SLOPE + part] = trust * velocity_slopes[index * DIMENSIONS * DIMENSIONS + part];
  EACH_FIELD(PUBLISH)
}

real4 change_along(real4 offset, global const real* slope) {
  return (real4)(dot(load_point(slope, 0), offset), dot(load_point(slope, 1), offset),
                 DIMENSIONS == 3 ? dot(load_point(slope, DIMENSIONS - 1), offset) : 0, 0);
}

// Gives the guards the velocity and the pressure that guards.yaml draws them to. The table of their `sources`
// is `span` ahead, and they get the rates that will take them there; with no span, its values and its rates.
// `role` is their flag. If it `settles`, new guards and the outermost ones take the values at once.
kernel void follow(uint count, global const int* slots, global const int* flags, int role,
                   global const uint* starts, global const uint* families, global const real* sources,
                   real span, uint settles, uint box_count, global const real4* boxes, real4 period,
                   real bound_depth, real squared_sound_speed, global const real* positions,
                   global const real* fluid_covers, global const real* pressure_slopes,
                   global const real* velocity_slopes, global real* shifts, global real* velocities,
                   global real* accelerations, global real* pressures, global real* densities,
                   global real* shares, global real* guard_velocities, global real* guard_accelerations,
                   global real* guard_pressures, global real* pressure_rates) {
  const size_t index = get_global_id(0);
  if (index >= count || slots[index] <= 0) return;
  if (flags[index] == 0 && settles) {
    shares[index] = pressure_rates[index] = 0;
    store_point(0, guard_accelerations, index);
  }
  if (flags[index] != role) return;
  const uint slot = slots[index] - 1;
  const uint first = role == AS_CHILD ? families[slot] : starts[slot];
  const uint end = role == AS_CHILD ? first + 1 : starts[slot + 1];
  const real4 place =
      load_point(positions, index) + span * (load_point(velocities, index) + load_point(shifts, index));
  // The mean of the slopes at both ends is exact for a parabola. With few neighbours, a guard's own would
  // feed on itself. A new one has no cover yet.
  const real own_weight = smoothstep((real)0.5f, (real)0.9f, fluid_covers[index]) / 2;
  global const real* own_slope = velocity_slopes + index * DIMENSIONS * DIMENSIONS;

  real4 velocity = 0, acceleration = 0;
  real mass = 0, pressure = 0, density = 0, density_rate = 0;
  for (size_t source = first; source < end; ++source) {
    global const real* row = sources + source * WIDTH;
    const real weight = row[MASS];
    if (weight == 0) continue;
    const real4 offset = nearest_image(place - load_point(row + POSITION, 0), period);
    const real4 change =
        mix(change_along(offset, row + VELOCITY_SLOPE), change_along(offset, own_slope), own_weight);
    const real4 slope =
        mix(load_point(row + PRESSURE_SLOPE, 0), load_point(pressure_slopes, index), own_weight);
    const real rise = fmax(dot(slope, offset), row[LEAST_PRESSURE] - row[PRESSURE]);
    mass += weight;
    velocity += weight * (load_point(row + VELOCITY, 0) + change);
    acceleration += weight * load_point(row + ACCELERATION, 0);
    pressure += weight * (row[PRESSURE] + rise);
    density += weight * (row[DENSITY] + rise / squared_sound_speed);
    density_rate += weight * row[DENSITY_RATE];
  }
  // Its family has left the level, and it will be removed.
  if (mass == 0) return;
  velocity /= mass, acceleration /= mass, pressure /= mass, density /= mass;

  const real way = smoothstep((real)0, (real)1, depth_in(place, box_count, boxes, period) / bound_depth);
  shares[index] = mix((real)LEAST_SHARE, (real)1, way * way);
  if (span > 0) {
    store_point((velocity - load_point(guard_velocities, index)) / span, guard_accelerations, index);
    pressure_rates[index] = (pressure - guard_pressures[index]) / span;
  } else {
    store_point(velocity, guard_velocities, index);
    store_point(acceleration, guard_accelerations, index);
    guard_pressures[index] = pressure;
    pressure_rates[index] = squared_sound_speed * density_rate / mass;
  }
  // A new guard has no density yet.
  if (!settles || (densities[index] > 0 && way < 1)) return;
  store_point(velocity, velocities, index);
  store_point(acceleration, accelerations, index);
  store_point(0, shifts, index);
  pressures[index] = pressure, densities[index] = density;
}

// The part of an offset that exceeds a length.
real4 beyond(real4 offset, real slack) { return offset * (1 - slack / fmax(length(offset), slack)); }

// Of one column of some rows: the mean by mass, the least and the greatest.
real4 survey(global const real* table, size_t first, size_t end, int column) {
  real mass = 0, moment = 0, least = INFINITY, greatest = -INFINITY;
  for (size_t slot = first; slot < end; ++slot) {
    const real weight = table[slot * WIDTH + MASS], value = table[slot * WIDTH + column];
    if (weight == 0) continue;
    mass += weight, moment += weight * value;
    least = fmin(least, value), greatest = fmax(greatest, value);
  }
  return (real4)(clamp(moment / mass, least, greatest), least, greatest, 0);
}

// The children keep as much of their differences as their range allows, about the parent's value.
real inherited(real own, real parent, real4 children) {
  const real mean = children.x, least = children.y, greatest = children.z;
  if (!(least < mean && mean < greatest && isfinite(greatest - least))) return parent;
  const real room = fmin((greatest - parent) / (greatest - mean), (parent - least) / (mean - least));
  return room > 0 ? clamp(parent + fmin(room, (real)1) * (own - mean), least, greatest) : parent;
}

// What a family has of a field becomes the same on both levels: the mean of the children's by their `weight`,
// and the parent's by the rest. Of whole numbers, a parent takes the greatest.
#define INHERIT(k, type, components, column, has_rate)                                         \
  for (int part = 0; part < components; ++part) {                                              \
    const real weight = has_rate ? blend : are_children_fluid;                                 \
    if (weight == (role == AS_CHILD)) continue;                                                \
    global type* own = field##k + index * components + part;                                   \
    const real4 found = survey(children, first, end, CARRIED + column + part);                 \
    const bool is_whole = (type)0.5f == 0;                                                     \
    const real coarse = parent[CARRIED + column + part], fine = is_whole ? found.z : found.x;  \
    const real shared = weight == 0 ? coarse : weight == 1 ? fine : mix(coarse, fine, weight); \
    *own = (type)(role == AS_CHILD && !is_whole ? inherited(*own, shared, found) : shared);    \
  }

// Both tables are of the present. It shares the pushes on solids out between the levels, brings the carried
// fields into agreement, and gives guards the way back to their families. The two levels have different
// fluxes of a field that has a rate. Going from the one to the other gradually loses far less than a jump
// would. If it `settles`, families are new, and only their guards change.
kernel void inherit(uint count, global const int* slots, global const int* flags, int role,
                    global const uint* starts, global const uint* families, global const real* parents,
                    global const real* children, uint settles, uint box_count, global const real4* boxes,
                    real4 period, real spacing, real zone_speed, real sound_speed,
                    global const real* positions, global const real* face_offsets,
                    global const real* face_weights, global real* ceded_pushes, global real* masses,
                    global real* returns EACH_FIELD(TARGET_PARAMETER)) {
  const size_t index = get_global_id(0);
  if (index >= count) return;
  ceded_pushes[index] = 0;
  if (slots[index] <= 0) return;
  const real4 place = load_point(positions, index);
  const real4 face =
      face_weights[index] > 0 ? place + load_point(face_offsets, index) / face_weights[index] : place;
  const real fineness =
      smoothstep(-PUSH_BLEND, PUSH_BLEND, depth_in(face, box_count, boxes, period) / spacing);
  ceded_pushes[index] = role == AS_CHILD ? 1 - fineness : fineness;
  if (flags[index] == 0) store_point(0, returns, index);
  const bool is_guard = flags[index] == role;
  if (!is_guard && CARRIED_WIDTH == 0) return;
  const uint family = role == AS_CHILD ? families[slots[index] - 1] : slots[index] - 1;
  const uint first = starts[family], end = starts[family + 1];
  global const real* parent = parents + (size_t)family * WIDTH;
  real4 moment = 0;
  real mass = 0;
  for (size_t slot = first; slot < end; ++slot) {
    global const real* row = children + slot * WIDTH;
    mass += row[MASS];
    moment += row[MASS] * nearest_image(load_point(row + POSITION, 0) - place, period);
  }
  if (mass == 0 || parent[MASS] == 0) return;
  const real are_children_fluid = is_guard != (role == AS_CHILD);
  const real blend = settles
                         ? are_children_fluid
                         : smoothstep(OUTER_BLEND * spacing, INNER_BLEND * spacing,
                                      depth_in(load_point(parent + POSITION, 0), box_count, boxes, period));
  EACH_FIELD(INHERIT)
  if (!is_guard) return;
  const real4 to_parent = nearest_image(load_point(parent + POSITION, 0) - place, period);
  const real4 way_back = role == AS_CHILD ? beyond(to_parent - moment / mass, CENTER_SLACK * spacing) +
                                                beyond(to_parent, CHILD_SLACK * spacing)
                                          : beyond(moment / mass, CENTER_SLACK * spacing);
  // They return while the fluid moves on by a third of a spacing, so still water is left alone.
  real speed = length(load_point(parent + VELOCITY, 0)) + zone_speed;
  for (int axis = 0; axis < DIMENSIONS; ++axis)
    speed += spacing * length(load_point(parent + VELOCITY_SLOPE, axis));
  store_point(fmin(3 * speed, (real)0.25f * sound_speed) / spacing * way_back, returns, index);
  if (role != AS_CHILD) masses[index] = mass;
}
