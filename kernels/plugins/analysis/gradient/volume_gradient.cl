// The derivative at `value`, which is node `at` of `nodes` that lie `stride` apart, for a spacing of 1.
real derivative(global const real* value, uint at, uint nodes, long stride) {
  if (nodes == 1) return 0;
  if (at > 0 && at < nodes - 1) return (value[stride] - value[-stride]) / 2;
  const long inwards = at == 0 ? stride : -stride;
  const real first = value[inwards] - value[0];
  // (-3 f0 + 4 f1 - f2) / 2, in differences.
  const real slope = nodes == 2 ? first : first + (first - (value[2 * inwards] - value[inwards])) / 2;
  return at == 0 ? slope : -slope;
}

kernel void volume_gradient(uint count, uint components, uint dimensions, uint4 nodes, real4 spacing,
                            global const real* values, global real* gradients) {
  const uint node = get_global_id(0);
  if (node >= count) return;
  const uint line = node / nodes.x, z = line / nodes.y;
  const long line_stride = (long)nodes.x * components;
  for (size_t k = (size_t)node * components; k < (size_t)(node + 1) * components; ++k) {
    global real* gradient = gradients + k * dimensions;
    gradient[0] = derivative(values + k, node - line * nodes.x, nodes.x, components) / spacing.x;
    gradient[1] = derivative(values + k, line - z * nodes.y, nodes.y, line_stride) / spacing.y;
    if (dimensions == 3) gradient[2] = derivative(values + k, z, nodes.z, line_stride * nodes.y) / spacing.z;
  }
}
