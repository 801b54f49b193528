// Macros from the host: real, DIMENSIONS and PERIODIC.

#define JOIN_EXPANDED(a, b) a##b
#define JOIN(a, b) JOIN_EXPANDED(a, b)
#define real4 JOIN(real, 4)

real4 load_point(global const real* points, size_t index) {
  points += index * DIMENSIONS;
  return (real4)(points[0], points[1], DIMENSIONS == 3 ? points[DIMENSIONS - 1] : 0, 0);
}

// `half_period` is infinite, and `period` zero, on an axis that is not periodic.
#define NEAREST_IMAGE(gap, period, half_period) \
  ((gap) > (half_period) ? (gap) - (period) : (gap) < -(half_period) ? (gap) + (period) : (gap))
