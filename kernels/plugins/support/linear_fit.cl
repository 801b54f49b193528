// Weighted least squares over neighbour lists, a place for each work-item. Lengths are in radii. With
// AT_POINTS a plane passes through the place's own value, and otherwise through its neighbours' weighted
// mean.

#define FIT_PARAMETERS                                                                          \
  uint count, global const real *places, global const real *points, global const uint *offsets, \
      global const uint *indices, real radius, real4 period, global int *counts, global real *centers
#define FOR_AXES(axis) _Pragma("unroll") for (int axis = 0; axis < DIMENSIONS; ++axis)
#define FOR_COMPONENTS(part) for (int part = 0; part < COMPONENTS; ++part)

typedef struct {
  real offset[DIMENSIONS];
  real squared, weight;
} Neighbor;

static inline Neighbor look(global const real* place, global const real* point, real radius, real4 period) {
  const real periods[3] = {period.x, period.y, period.z};
  Neighbor neighbor;
  neighbor.squared = 0;
  FOR_AXES(axis) {
    real gap = point[axis] - place[axis];
    if (PERIODIC && periods[axis] > 0 && fabs(gap) > periods[axis] / 2)
      gap -= periods[axis] * rint(gap / periods[axis]);
    neighbor.offset[axis] = gap * (1 / radius);
    neighbor.squared += neighbor.offset[axis] * neighbor.offset[axis];
  }
  // As in gradient.yaml.
  neighbor.weight = (1.05f - neighbor.squared) * (1.05f - neighbor.squared);
  return neighbor;
}

#define NEIGHBOR(at) look(places + k * DIMENSIONS, points + (size_t)indices[at] * DIMENSIONS, radius, period)

// The neighbours' centre, and their second moments about it.
kernel void measure_spread(FIT_PARAMETERS, global real* moments) {
  const size_t k = get_global_id(0);
  if (k >= count) return;
  const uint begin = offsets[k], end = offsets[k + 1];
  real center[DIMENSIONS] = {0}, sums[DIMENSIONS * DIMENSIONS] = {0};
  bool is_inside = true;
  if (!AT_POINTS) {
    real total = 0, nearest = 1, away = 0;
    for (uint at = begin; at < end; ++at) {
      const Neighbor neighbor = NEIGHBOR(at);
      total += neighbor.weight;
      nearest = neighbor.squared < nearest ? neighbor.squared : nearest;
      FOR_AXES(axis) center[axis] += neighbor.weight * neighbor.offset[axis];
    }
    FOR_AXES(axis) {
      center[axis] /= total;
      away += center[axis] * center[axis];
    }
    // Farther out than half the radius, a plane would rest on a mere sliver of the cloud.
    is_inside = begin < end && (nearest < 0.25f || away < 0.25f);
  }
  for (uint at = begin; at < end; ++at) {
    Neighbor neighbor = NEIGHBOR(at);
    FOR_AXES(axis) neighbor.offset[axis] -= center[axis];
    FOR_AXES(row) FOR_AXES(column) {
      sums[row * DIMENSIONS + column] += neighbor.weight * neighbor.offset[row] * neighbor.offset[column];
    }
  }
  // The centre of one neighbour, or of several in one spot, misses them by a rounding, which is no spread.
  real spread = 0;
  FOR_AXES(axis) spread += sums[axis * (DIMENSIONS + 1)];
  const bool is_spread = AT_POINTS || spread > 1e-10f * (end - begin);
  counts[k] = is_inside ? end - begin : 0;
  FOR_AXES(row) {
    centers[k * DIMENSIONS + row] = center[row];
    FOR_AXES(column) {
      moments[(k * DIMENSIONS + row) * DIMENSIONS + column] = is_spread ? sums[row * DIMENSIONS + column] : 0;
    }
  }
}

kernel void fit_planes(FIT_PARAMETERS, global const real* inverses, global const real* values,
                       global real* heights, global real* gradients) {
  const size_t k = get_global_id(0);
  if (k >= count) return;
  const uint begin = offsets[k], end = begin + counts[k];
  global const real* center = centers + k * DIMENSIONS;
  // Differences from a value close by keep their digits, however large the values are.
  real base[COMPONENTS], means[COMPONENTS] = {0}, sums[COMPONENTS][DIMENSIONS] = {{0}}, total = 0;
  FOR_COMPONENTS(part) {
    base[part] = AT_POINTS     ? values[k * COMPONENTS + part]
                 : begin < end ? values[(size_t)indices[begin] * COMPONENTS + part]
                               : NAN;
  }
  for (uint at = begin; at < end; ++at) {
    const Neighbor neighbor = NEIGHBOR(at);
    total += neighbor.weight;
    FOR_COMPONENTS(part) {
      const real weighted = neighbor.weight * (values[(size_t)indices[at] * COMPONENTS + part] - base[part]);
      means[part] += weighted;
      FOR_AXES(axis) sums[part][axis] += weighted * (neighbor.offset[axis] - center[axis]);
    }
  }
  FOR_COMPONENTS(part) {
    real rise = AT_POINTS ? 0 : means[part] / total;
    FOR_AXES(column) {
      real slope = AT_POINTS || begin < end ? 0 : NAN;
      FOR_AXES(row) slope += sums[part][row] * inverses[(k * DIMENSIONS + row) * DIMENSIONS + column];
      rise -= slope * center[column];
      gradients[(k * COMPONENTS + part) * DIMENSIONS + column] = slope / radius;
    }
    heights[k * COMPONENTS + part] = base[part] + rise;
  }
}
