// Guards take their values from their families. The particles of one level write rows of a table, at their
// slots, and the guards of the other level read them. A slot counts from 1, and a row with no mass is empty.
// The macro EACH_FIELD from the host lists the fields that are carried besides the scheme's own.

// As in handover.hpp.
#define AS_CHILD 1

#define MASS 0
#define POSITION 1
#define VELOCITY (POSITION + DIMENSIONS)
#define ACCELERATION (VELOCITY + DIMENSIONS)
#define PRESSURE (ACCELERATION + DIMENSIONS)
#define DENSITY (PRESSURE + 1)
#define DENSITY_RATE (DENSITY + 1)
#define PRESSURE_SLOPE (DENSITY_RATE + 1)
#define VELOCITY_SLOPE (PRESSURE_SLOPE + DIMENSIONS)
#define CARRIED (VELOCITY_SLOPE + DIMENSIONS * DIMENSIONS)
#define WIDTH (CARRIED + CARRIED_WIDTH)
// A guard's own row ends after its velocity.
#define PLACE_WIDTH ACCELERATION

#define SOURCE_PARAMETER(k, type, components, column, is_mixed) , global const type* field##k
#define TARGET_PARAMETER(k, type, components, column, is_mixed) , global type* field##k
#define PUBLISH(k, type, components, column, is_mixed) \
  for (int part = 0; part < components; ++part) row[CARRIED + column + part] = field##k[index * components + part];

void store_place(global real* row, size_t index, global const real* masses, global const real* positions,
                 global const real* velocities) {
  row[MASS] = masses[index];
  store_point(load_point(positions, index), row + POSITION, 0);
  store_point(load_point(velocities, index), row + VELOCITY, 0);
}

kernel void publish_places(uint count, global const int* slots, global const int* flags, global const real* masses,
                           global const real* positions, global const real* velocities, global real* table) {
  const size_t index = get_global_id(0);
  if (index < count && slots[index] > 0 && flags[index] == AS_CHILD)
    store_place(table + (size_t)(slots[index] - 1) * PLACE_WIDTH, index, masses, positions, velocities);
}

// `role` is the flag that the guards of this level have at this edge.
kernel void publish(uint count, global const int* slots, global const int* flags, int role, global const real* masses, global const real* positions,
                    global const real* velocities, global const real* accelerations,
                    global const real* pressures, global const real* densities,
                    global const real* density_rates, global const real* covers,
                    global const real* pressure_slopes, global const real* velocity_slopes,
                    global real* table EACH_FIELD(SOURCE_PARAMETER)) {
  const size_t index = get_global_id(0);
  if (index >= count || slots[index] <= 0 || flags[index] == role) return;
  global real* row = table + (size_t)(slots[index] - 1) * WIDTH;
  store_place(row, index, masses, positions, velocities);
  store_point(load_point(accelerations, index), row + ACCELERATION, 0);
  row[PRESSURE] = pressures[index], row[DENSITY] = densities[index], row[DENSITY_RATE] = density_rates[index];
  // Spray has too few neighbours for a slope.
  const real trust = smoothstep((real)0.1f, (real)0.3f, covers[index]);
  store_point(trust * load_point(pressure_slopes, index), row + PRESSURE_SLOPE, 0);
  for (int part = 0; part < DIMENSIONS * DIMENSIONS; ++part)
    row[VELOCITY_SLOPE + part] = trust * velocity_slopes[index * DIMENSIONS * DIMENSIONS + part];
  EACH_FIELD(PUBLISH)
}

// The part of an offset that exceeds a length.
real4 beyond(real4 offset, real slack) { return offset * fmax(1 - slack / fmax(length(offset), slack), (real)0); }

// From a place to the centre of mass that some rows of places will have after `span`.
real4 to_center(real4 place, global const real* places, uint first, uint end, real span, real4 period) {
  real4 moment = 0;
  real mass = 0;
  for (uint slot = first; slot < end; ++slot) {
    global const real* row = places + (size_t)slot * PLACE_WIDTH;
    mass += row[MASS];
    moment += row[MASS] *
              nearest_image(load_point(row + POSITION, 0) + span * load_point(row + VELOCITY, 0) - place, period);
  }
  return moment / mass;
}

// Reals are mixed by mass, and whole numbers are those of the heaviest.
#define TAKE(k, type, components, column, is_mixed)                                             \
  for (int part = 0; part < components; ++part) {                                               \
    global const real* values = table + CARRIED + column + part;                                \
    const real chosen = values[heaviest * WIDTH];                                               \
    real change = 0;                                                                            \
    for (size_t slot = first; is_mixed && slot < end; ++slot) {                                 \
      const real value = values[slot * WIDTH];                                                  \
      if (table[slot * WIDTH] > 0 && value != chosen) change += table[slot * WIDTH] * (value - chosen); \
    }                                                                                           \
    field##k[index * components + part] = (type)(chosen + change / mass);                       \
  }

// The table is `span` ahead of the guards, which get the rates that will take them there. With no span, they
// get its values and its rates. `starts` has where the slots of each family's children begin. If the guards
// are children, `families` has the family of each slot, and `places` their own rows. If it `settles`, new
// guards and the outermost ones take the values at once.
kernel void follow(uint count, global const int* slots, global const int* flags, int role, global const uint* starts,
                   global const uint* families, global const real* table, global const real* places, real span,
                   uint settles, uint box_count, global const real4* boxes, real4 period, real spacing, real4 ramp,
                   real squared_sound_speed, real background_pressure, real zone_speed, global const real* positions,
                   global real* shifts, global real* masses, global real* velocities, global real* accelerations,
                   global real* pressures, global real* densities, global real* shares, global real* pressure_shares,
                   global real* guard_velocities, global real* guard_accelerations, global real* guard_pressures,
                   global real* pressure_rates, global real* pulls,
                   global real* passing_speeds EACH_FIELD(TARGET_PARAMETER)) {
  const size_t index = get_global_id(0);
  if (index >= count || slots[index] <= 0) return;
  if (flags[index] == 0 && settles) {
    shares[index] = pressure_shares[index] = pressure_rates[index] = 0;
    store_point(0, guard_accelerations, index);
    store_point(0, pulls, index);
  }
  if (flags[index] != role) return;
  const bool are_children = role == AS_CHILD;
  const uint family = are_children ? families[slots[index] - 1] : slots[index] - 1;
  const size_t first = are_children ? family : starts[family], end = are_children ? family + 1 : starts[family + 1];
  const real4 place = load_point(positions, index) + span * (load_point(velocities, index) + load_point(shifts, index));

  real4 velocity = 0, acceleration = 0, to_sources = 0;
  real mass = 0, pressure = 0, density = 0, density_rate = 0, greatest_mass = 0;
  size_t heaviest = first;
  for (size_t slot = first; slot < end; ++slot) {
    global const real* row = table + slot * WIDTH;
    const real own = row[MASS];
    if (own == 0) continue;
    if (own > greatest_mass) greatest_mass = own, heaviest = slot;
    const real4 offset = nearest_image(place - load_point(row + POSITION, 0), period);
    global const real* slope = row + VELOCITY_SLOPE;
    const real4 change = (real4)(dot(load_point(slope, 0), offset), dot(load_point(slope, 1), offset),
                                 DIMENSIONS == 3 ? dot(load_point(slope, DIMENSIONS - 1), offset) : 0, 0);
    // A slope that is carried past the surface must not invent a suction.
    const real rise =
        fmax(dot(load_point(row + PRESSURE_SLOPE, 0), offset), fmin(background_pressure - row[PRESSURE], (real)0));
    mass += own;
    to_sources -= own * offset;
    velocity += own * (load_point(row + VELOCITY, 0) + change);
    acceleration += own * load_point(row + ACCELERATION, 0);
    pressure += own * (row[PRESSURE] + rise);
    density += own * (row[DENSITY] + rise / squared_sound_speed);
    density_rate += own * row[DENSITY_RATE];
  }
  // Its family has left the level, and it will be removed.
  if (mass == 0) return;
  velocity /= mass, pressure /= mass, to_sources /= mass;
  acceleration /= mass, density /= mass;

  // The way from the edge to where the guards end.
  const real way = smoothstep(ramp.x, ramp.y, depth_in(place, box_count, boxes, period) / (are_children ? -spacing : spacing));
  const real share = shares[index] = mix((real)LEAST_SHARE, (real)1, way * way);
  const real pressure_share = pressure_shares[index] = PRESSURE_SHARE;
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
  if (settles && (densities[index] == 0 || way == 1)) {
    store_point(velocity, velocities, index);
    store_point(acceleration, accelerations, index);
    store_point(0, shifts, index);
    pressures[index] = pressure, densities[index] = density;
  }
  // Within the slacks, guards are free to spread evenly. A cube's corners are 0.43 spacings from its centre.
  real4 pull = to_sources;
  if (are_children) pull -= to_center(place, places, starts[family], starts[family + 1], span, period);
  pull = beyond(pull, CENTER_SLACK * spacing);
  if (are_children) pull += beyond(to_sources, CHILD_SLACK * spacing);
  store_point(pull, pulls, index);
  passing_speeds[index] = length(velocity) + zone_speed;
  if (!are_children) masses[index] = mass;
  EACH_FIELD(TAKE)
}
