// Finds each query's home: the rank of the leaf on whose side of every plane it lies. That only sets where
// and when its search starts, never what it finds. `packed` receives the query, with its index as its id.
//
// A work-item takes BUNDLE queries down together, so that a CPU waits for their cache misses all at once. The
// last bundle repeats a query, into the arrays' spare rows.
kernel void locate(uint first, uint count, global const real* queries, uint dimensions, uint depth,
                   global const real2* planes, global uint* homes, global real4* packed) {
  const uint begin = get_global_id(0) * BUNDLE;
  if (begin >= count) return;
  real3 positions[BUNDLE];
  uint nodes[BUNDLE];
  for (uint lane = 0; lane < BUNDLE; ++lane) {
    positions[lane] = load_row(queries, dimensions, first + min(begin + lane, count - 1));
    nodes[lane] = 1;
  }
  for (uint level = 0; level < depth; ++level) {
    for (uint lane = 0; lane < BUNDLE; ++lane) {
      const real2 plane = planes[nodes[lane]];
      const real3 query = positions[lane];
      // Bits, since a branch on the axis would be mispredicted.
      const uint sides = (query.x > plane.x) | (query.y > plane.x) << 1 | (query.z > plane.x) << 2;
      nodes[lane] = 2 * nodes[lane] + (sides >> (uint)plane.y & 1);
    }
  }
  for (uint lane = 0; lane < BUNDLE; ++lane) {
    homes[begin + lane] = nodes[lane] - (1u << depth);
    packed[begin + lane] = with_id(positions[lane], first + begin + lane);
  }
}
