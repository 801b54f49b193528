// Flags the points that lie in a box, or with `is_wanted` = 0 those that do not. Along an axis with a period,
// the images on either side count too.
kernel void in_box(uint count, global const real* points, real4 low, real4 high, real4 period, int is_wanted,
                   global int* flags) {
  const uint k = get_global_id(0);
  if (k >= count) return;
  points += (size_t)k * DIMENSIONS;
#define HOLDS(value, axis) ((value) >= low.axis & (value) < high.axis)
#define HOLDS_IMAGE(value, axis) \
  (HOLDS(value, axis) | HOLDS(value - period.axis, axis) | HOLDS(value + period.axis, axis))
  flags[k] = is_wanted == (HOLDS_IMAGE(points[0], x) & HOLDS_IMAGE(points[1], y) &
                           (DIMENSIONS == 2 || HOLDS_IMAGE(points[DIMENSIONS - 1], z)));
}
