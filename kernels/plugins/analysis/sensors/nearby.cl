// Finds the particles near a few sites by looking at each particle once, which costs less than sorting them.
// A site is a point, or the start of a ray. Sites come in bundles: a row with the bundle's middle and reach,
// and then a row for each site with its place and reach. One that only pads a bundle has no reach.

static inline bool reaches(real4 site, real4 point, real4 direction, real ray_length, real4 period) {
  real4 offset = point - site;
  offset.w = 0;
  if (PERIODIC) offset = period > 0 ? offset - period * rint(offset / period) : offset;
  const real along = offset.x * direction.x + offset.y * direction.y + offset.z * direction.z;
  offset -= (along < 0 ? 0 : along > ray_length ? ray_length : along) * direction;
  return offset.x * offset.x + offset.y * offset.y + offset.z * offset.z < site.w * site.w;
}

// The macro EACH_FIELD from the host lists the fields to copy: the index of each, its type, its components
// and its first column.
#define FIELD_PARAMETER(k, type, components, column) , global const type* field##k
#define COPY_FIELD(k, type, components, column)  \
  for (uint part = 0; part < components; ++part) \
    record[column + part] = field##k[(size_t)particle * components + part];

// Writes a record of `width` reals for each pair of a site and a particle, in no fixed order, as far as there
// is `room`. Its column 0 holds the site. The first row of `table` is no record: it begins with a count of
// all pairs ever found, which was `counted` before this launch.
kernel void PACKED(find_nearby, (uint count, uint bundle_count, global const real4* sites, real4 direction,
                                 real ray_length, real4 period, uint room, uint counted, uint width,
                                 global real* table EACH_FIELD(FIELD_PARAMETER))) {
  UNPACK(find_nearby);
  const uint particle = get_global_id(0);
  if (particle >= count) return;
  global const real* position = field0 + (size_t)particle * DIMENSIONS;
  const real4 point = (real4)(position[0], position[1], DIMENSIONS == 3 ? position[DIMENSIONS - 1] : 0, 0);
  for (uint bundle = 0; bundle < bundle_count; ++bundle, sites += BUNDLE_SIZE + 1) {
    if (!reaches(sites[0], point, direction, ray_length, period)) continue;
    for (uint site = 0; site < BUNDLE_SIZE; ++site) {
      if (!reaches(sites[site + 1], point, direction, ray_length, period)) continue;
      const uint row = atomic_inc((global uint*)table) - counted;
      if (row >= room) continue;
      global real* record = table + (size_t)(row + 1) * width;
      record[0] = bundle * BUNDLE_SIZE + site;
      EACH_FIELD(COPY_FIELD)
    }
  }
}
