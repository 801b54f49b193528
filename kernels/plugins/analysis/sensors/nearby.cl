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

// Lists pairs of a site and a particle, in no fixed order, as far as there is room.
kernel void find_pairs(uint count, global const real* positions, uint bundle_count, global const real4* sites,
                       real4 direction, real ray_length, real4 period, uint room, global uint* found,
                       global uint2* pairs) {
  const uint particle = get_global_id(0);
  if (particle >= count) return;
  positions += (size_t)particle * DIMENSIONS;
  const real4 point = (real4)(positions[0], positions[1], DIMENSIONS == 3 ? positions[DIMENSIONS - 1] : 0, 0);
  for (uint bundle = 0; bundle < bundle_count; ++bundle, sites += BUNDLE_SIZE + 1) {
    if (!reaches(sites[0], point, direction, ray_length, period)) continue;
    for (uint k = 0; k < BUNDLE_SIZE; ++k) {
      if (!reaches(sites[k + 1], point, direction, ray_length, period)) continue;
      const uint row = atomic_inc(found);
      if (row < room) pairs[row] = (uint2)(bundle * BUNDLE_SIZE + k, particle);
    }
  }
}

// Copies a field into some columns of the pairs' records. Column 0 holds the site, or -1 in an unused record.
kernel void copy_field(uint room, global const uint* found, global const uint2* pairs,
                       global const value* values, uint components, uint column, uint width,
                       global real* records) {
  const uint row = get_global_id(0);
  if (row >= room) return;
  records += (size_t)row * width;
  if (row >= *found) {
    records[0] = -1;
    return;
  }
  records[0] = pairs[row].x;
  for (uint k = 0; k < components; ++k) records[column + k] = values[(size_t)pairs[row].y * components + k];
}
