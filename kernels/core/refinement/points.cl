real4 load_point(global const real* values, size_t index) {
  values += index * DIMENSIONS;
  return (real4)(values[0], values[1], DIMENSIONS == 3 ? values[DIMENSIONS - 1] : 0, 0);
}

void store_point(real4 point, global real* values, size_t index) {
  values += index * DIMENSIONS;
  values[0] = point.x, values[1] = point.y;
  if (DIMENSIONS == 3) values[DIMENSIONS - 1] = point.z;
}

real nearest_part(real offset, real period) { return period > 0 ? offset - period * rint(offset / period) : offset; }

real4 nearest_image(real4 offset, real4 period) {
  return (real4)(nearest_part(offset.x, period.x), nearest_part(offset.y, period.y),
                 nearest_part(offset.z, period.z), 0);
}
