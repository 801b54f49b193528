real4 load_point(global const real* values, size_t index) {
  values += index * DIMENSIONS;
  return (real4)(values[0], values[1], DIMENSIONS == 3 ? values[DIMENSIONS - 1] : 0, 0);
}

void store_point(real4 point, global real* values, size_t index) {
  values += index * DIMENSIONS;
  values[0] = point.x, values[1] = point.y;
  if (DIMENSIONS == 3) values[DIMENSIONS - 1] = point.z;
}

real nearest_part(real offset, real period) {
  return period > 0 ? offset - period * rint(offset / period) : offset;
}

real4 nearest_image(real4 offset, real4 period) {
  return (real4)(nearest_part(offset.x, period.x), nearest_part(offset.y, period.y),
                 nearest_part(offset.z, period.z), 0);
}

// How deep a position lies in a union of boxes. A box is its centre and its half widths.
real depth_in(real4 position, uint box_count, global const real4* boxes, real4 period) {
  real deepest = -INFINITY;
  for (uint box = 0; box < box_count; ++box) {
    const real4 within = boxes[2 * box + 1] - fabs(nearest_image(position - boxes[2 * box], period));
    deepest = fmax(deepest, fmin(within.x, fmin(within.y, within.z)));
  }
  return deepest;
}
