// A body's surface is lined with balls, one spacing across. The solid that they meet is made of cubes, which
// planes cut where its faces slant, so that flat faces are smooth at any angle. Each touching ball finds the
// force that would stop the two solids if it touched alone. The contact takes the mean of those, weighted by
// depth, so it is as stiff on one corner as on a whole face, and for any masses. All lengths in a solid's
// table are in spacings.

// The host has the same.
uint bucket_of(int4 cell, uint buckets) {
  return ((uint)cell.x * 73856093u + (uint)cell.y * 19349663u + (uint)cell.z * 83492791u) & (buckets - 1);
}

typedef struct {
  // With half of the width in w.
  real4 center;
  // The normal, with the height above the centre in w. It is zero if the cube is whole.
  real4 plane;
} Cube;

typedef struct {
  global const uint* starts;
  global const Cube* cubes;
  uint buckets;
} Table;

// The way out of the nearest cube, with the distance to `point` in w; that is 1/2 if no cube is nearer, and
// negative below a plane. In a whole cube all is zero. `within` receives the point as seen from that cube's
// centre, with half of its width in w.
real4 gap_to_cubes(Table table, real4 point, real4* within) {
  // Cells are 2 wide, so two along each axis hold all centres within 1.
  const int4 corner = convert_int4(floor((point - 1) / 2));
  real4 nearest = (real4)(0, 0, 0, 0.5f);
  for (int k = 0; k < 1 << DIMENSIONS; ++k) {
    const int4 cell =
        (int4)(corner.x + k % 2, corner.y + k / 2 % 2, DIMENSIONS == 3 ? corner.z + k / 4 : 0, 0);
    const uint bucket = bucket_of(cell, table.buckets);
    for (uint index = table.starts[bucket]; index < table.starts[bucket + 1]; ++index) {
      const Cube cube = table.cubes[index];
      const real4 offset = SPATIAL(point - cube.center), normal = SPATIAL(cube.plane);
      real4 gap = offset - clamp(offset, -cube.center.w, cube.center.w);
      // Most cubes of a bucket are far off. Neither such a cube nor its plane is within 1/2.
      if (dot(gap, gap) > 0.36f) continue;
      real distance = sqrt(dot(gap, gap));
      if (distance > 0) gap /= distance;
      const real height = dot(offset, normal) - cube.plane.w;
      // A plane counts above its own patch, or a little beyond it, which hides the seams between patches.
      const real4 foot = offset - height * normal, beyond = foot - clamp(foot, -cube.center.w, cube.center.w);
      if (dot(normal, normal) > 0) {
        const real aside = fmax(length(beyond) - 0.05f, (real)0);
        if (aside == 0 && (height > 0 || distance == 0)) {
          gap = normal, distance = height;
        } else if (height > 0) {
          distance = fmax(distance, hypot(height, aside));
          gap = normalize(height * normal + aside * normalize(beyond));
        } else if (distance == 0) {
          gap = normal, distance = height;
        }
      }
      if (distance < nearest.w) nearest = WITH_W(gap, distance), *within = WITH_W(offset, cube.center.w);
    }
  }
  return nearest;
}

// The direction in which a ball at `point` is pushed out, with its depth in w.
real4 penetration(Table table, real4 point) {
  real4 within = 0, unused;
  const real4 gap = gap_to_cubes(table, point, &within);
  // Nearer than this, rounding would decide the direction.
  const real touching = 0.01f;
  if (gap.w > touching || gap.w < 0) return WITH_W(gap, 0.5f - gap.w);
  // Its centre is in a cube, and leaves by the nearest face that no other cube covers.
  real4 exit = WITH_W(gap, dot(gap, gap) > 0.5f ? 0.5f : 0);
  for (int face = 0, found = 0; face < 2 * DIMENSIONS; ++face) {
    const real4 normal = (real4)(face / 2 == 0, face / 2 == 1, face / 2 == 2, 0) * (face % 2 == 0 ? 1 : -1);
    const real depth = 0.5f + within.w - dot(within, normal);
    const real4 next = point - SPATIAL(within) + 2 * within.w * normal;
    if ((!found || depth < exit.w) && gap_to_cubes(table, next, &unused).w > touching)
      exit = WITH_W(normal, depth), found = 1;
  }
  return exit;
}

// The acceleration along `direction` that a unit force there gives to the end of a body's arm.
real mobility(global const Body* stored, const Frame* frame, real4 arm, real4 direction) {
  const Body body = *stored;
  const real4 lever = cross(arm, direction);
  return dot(direction * direction, body.moves) / body.moves.w +
         dot(lever, over_inertia(&body, frame, lever));
}

// What one job of a pair has found. In a scene of many bodies, contacts also stick: each pair remembers how
// far it has slipped, and friction pulls that back like a spring (Cundall and Strack 1979). `grip` then has
// the velocity of the slip, and in w the share of the spring's force that friction bears, both times the
// depth.
typedef struct {
  Load load;
#if HAS_MANY
  real4 grip;
#endif
} ContactRow;

// What a kernel needs to call find_contacts, beside `frames` and `period`.
#define CONTACT_PARAMETERS                                                                     \
  global const uint4 *jobs, global const uint4 *pairs, global const real2 *pair_values,        \
      global const real4 *slips, global const real *balls, global const uint4 *tables,         \
      global const uint *starts, global const real4 *cubes, global const real4 *bodies,        \
      global real4 *contact_rows, uint body_count, real spacing, real frequency, real damping, \
      real soft_depth
#define FIND_CONTACTS(job, grip)                                                                    \
  find_contacts(jobs[job], pairs, pair_values, slips, balls, tables, starts, cubes, frames, bodies, \
                body_count, spacing, period, frequency, damping, soft_depth, grip)

// A work-item's part of a job: a pair, and a range of its body's balls. A pair is a body and another solid,
// and has the depth that it started with and its friction. Bodies come first among the solids. The load's
// force has the sum of the depths in w, and its torque the greatest.
Load find_contacts(uint4 job, global const uint4* pairs, global const real2* pair_values,
                   global const real4* slips, global const real* balls, global const uint4* tables,
                   global const uint* starts, global const real4* cubes, global const real4* frames,
                   global const real4* bodies, uint body_count, real spacing, real4 period, real frequency,
                   real damping, real soft_depth, real4* grip) {
  const uint2 pair = pairs[job.x].xy;
  const real allowed = pair_values[job.x].x, friction = pair_values[job.x].y;
  const Frame own = ((global const Frame*)frames)[pair.x], other = ((global const Frame*)frames)[pair.y];
  const Table table = {starts + tables[pair.y].x, (global const Cube*)cubes, tables[pair.y].y};
  // The corners of a box outside of which no ball can touch.
  const real4 least = cubes[2 * tables[pair.y].z], greatest = cubes[2 * tables[pair.y].z + 1];
  const real4 apart = SPATIAL(own.center - other.center);
  const bool is_near = length(nearest_image(apart, period)) < own.center.w + other.center.w + 2 * spacing;
  Load load = {(real4)0, (real4)0};
  for (uint ball = job.y + get_local_id(0); is_near && ball < job.z; ball += GROUP_SIZE) {
    const real4 center = product(own.rotation, load_point(balls, ball)),
                seen = nearest_image(apart + center, period);
    const real4 point = transposed_product(other.rotation, seen) / spacing;
    if (any(point < least) || any(point > greatest)) continue;
    const real4 push = penetration(table, point);
    load.torque.w = fmax(load.torque.w, push.w);
    const real depth = push.w - allowed;
    if (!(depth > 0)) continue;
    const real4 normal = product(other.rotation, SPATIAL(push));
    const real4 arm = center - spacing / 2 * normal, other_arm = seen - spacing / 2 * normal;
    const real4 velocity =
        own.velocity + cross(own.spin, arm) - other.velocity - cross(other.spin, other_arm);
    const real4 slip = velocity - dot(velocity, normal) * normal;
    real4 drag = slip;
#if HAS_MANY
    if (damping > 0)
      drag += frequency * frequency / damping * (slips[job.x] - dot(slips[job.x], normal) * normal);
#endif
    const real4 directions[2] = {normal, dot(drag, drag) > 0 ? normalize(drag) : (real4)0};
    real masses[2];
    for (int k = 0; k < 2; ++k) {
      real sum = mobility((global const Body*)bodies + pair.x, &own, arm, directions[k]);
      if (pair.y < body_count)
        sum += mobility((global const Body*)bodies + pair.y, &other, other_arm, directions[k]);
      // Where a lock takes the force, the contact has nothing to do.
      masses[k] = sum * ((global const Body*)bodies)[pair.x].moves.w > 1e-6f ? 1 / sum : 0;
    }
    if (masses[0] == 0) continue;
    // A damped spring that never pulls, and Coulomb's friction, which is viscous at a slow slip.
    const real excess = fmax(depth / soft_depth, (real)1), stiffened = frequency * excess * excess;
    const real pressing =
        masses[0] * fmax(stiffened * stiffened * depth * spacing - damping * dot(velocity, normal), (real)0);
    const real holding = masses[1] * damping * length(drag), rubbing = fmin(friction * pressing, holding);
    const real4 force = pressing * normal - rubbing * directions[1];
    *grip += depth * WITH_W(slip, rubbing < holding ? rubbing / holding : 1);
    load.force += depth * WITH_W(force, 1);
    load.torque += depth * cross(arm, force);
  }
  return load;
}
