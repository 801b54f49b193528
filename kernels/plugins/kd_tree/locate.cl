// Finds each query's home: the rank of the leaf on whose side of every plane it lies. That only sets where
// and when its search starts, never what it finds. `packed` receives the query, with its index as its id.
kernel void locate(uint first, uint count, global const real* queries, uint dimensions, uint depth,
                   global const real2* planes, global uint* homes, global real4* packed) {
  const uint index = get_global_id(0);
  if (index >= count) return;
  const real3 query = load_row(queries, dimensions, first + index);
  uint node = 1;
  for (uint level = 0; level < depth; ++level) {
    const real2 plane = planes[node];
    // Bits, since a branch on the axis would be mispredicted.
    const uint sides = (query.x > plane.x) | (query.y > plane.x) << 1 | (query.z > plane.x) << 2;
    node = 2 * node + (sides >> (uint)plane.y & 1);
  }
  homes[index] = node - (1u << depth);
  packed[index] = with_id(query, first + index);
}
