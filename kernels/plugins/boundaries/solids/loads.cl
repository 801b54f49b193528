// Adds up `scale` times the forces of a group's particles, and their torques about a solid's centre, for each
// of the slots that the macro EACH_SOURCE lists. A work-group takes a chunk of particles, and writes one row.

// `part` has the particles, those of a chunk, the solid's index and the first row. `groups` has the first of
// its work-groups and the one after them.
#define SOURCE_PARAMETERS(k)                                                     \
  , uint4 part##k, uint2 groups##k, real scale##k, global const real *forces##k, \
      global const real *positions##k
#define CHOOSE_SOURCE(k)                                                               \
  if (group >= groups##k.x && group < groups##k.y) {                                   \
    part = part##k, chunk = group - groups##k.x, scale = scale##k, forces = forces##k, \
    positions = positions##k;                                                          \
  }

// The first `job_count` work-groups look for contacts instead, which saves that launch.
kernel void PACKED(sum_loads, (global const real4* frames, real4 period, global real4* rows, uint job_count,
                               CONTACT_PARAMETERS EACH_SOURCE(SOURCE_PARAMETERS))) {
  UNPACK(sum_loads);
  local Load shared[GROUP_SIZE];
  const uint group = get_group_id(0);
  uint4 part = 0;
  uint chunk = 0;
  real scale = 0;
  global const real *forces = 0, *positions = 0;
  EACH_SOURCE(CHOOSE_SOURCE)
  Load load = {(real4)0, (real4)0};
  real4 grip = 0;
  if (group < job_count) load = FIND_CONTACTS(group, &grip);
  const real4 center = ((global const Frame*)frames)[part.z].center;
  const uint first = chunk * part.y, end = min(first + part.y, part.x);
  for (uint k = first + get_local_id(0); k < end; k += GROUP_SIZE) {
    const real4 force = load_point(forces, k);
    if (force.x == 0 && force.y == 0 && force.z == 0) continue;
    load.force += scale * force;
    load.torque += scale * cross(nearest_image(load_point(positions, k) - center, period), force);
  }
  load = sum_over_group(load, shared);
#if HAS_MANY
  local Load shared_grips[GROUP_SIZE];
  grip = sum_over_group((Load){grip, (real4)0}, shared_grips).force;
  if (get_local_id(0) == 0 && group < job_count) ((global ContactRow*)contact_rows)[group].grip = grip;
#endif
  if (get_local_id(0) > 0) return;
  *(group < job_count ? &((global ContactRow*)contact_rows)[group].load
                      : (global Load*)rows + part.w + chunk) = load;
}
