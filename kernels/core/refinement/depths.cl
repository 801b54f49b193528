// How deep each position lies in a union of boxes, in spacings. A box is its centre and its half widths.
kernel void find_depths(uint count, global const real* positions, uint box_count, global const real4* boxes,
                        real4 period, real spacing, global real* depths) {
  const size_t k = get_global_id(0);
  if (k >= count) return;
  const real4 position = load_point(positions, k);
  real deepest = -INFINITY;
  for (uint box = 0; box < box_count; ++box) {
    const real4 within = boxes[2 * box + 1] - fabs(nearest_image(position - boxes[2 * box], period));
    deepest = fmax(deepest, fmin(within.x, fmin(within.y, within.z)));
  }
  depths[k] = deepest / spacing;
}
