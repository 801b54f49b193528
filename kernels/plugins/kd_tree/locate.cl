// Finds each query's home: the rank of the node at `home_level` whose side of every plane it is on. That only
// sets where and when its search starts, never what it finds.
kernel void locate(uint first, uint count, global const real* queries, uint dimensions, uint home_level,
                   global const real2* planes, global uint* homes) {
  const uint index = get_global_id(0);
  if (index >= count) return;
  const real3 query = load_row(queries, dimensions, first + index);
  uint node = 1;
  for (uint level = 0; level < home_level; ++level) {
    const real2 plane = planes[node];
    const uint axis = plane.y;
    node = 2 * node + (((query.x > plane.x) | (query.y > plane.x) << 1 | (query.z > plane.x) << 2) >> axis & 1);
  }
  homes[index] = node - (1u << home_level);
}
