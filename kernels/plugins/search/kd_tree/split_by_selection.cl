// Splitting for a CPU: one work-item a node, which moves the lower half of its points to the front by
// quickselect.

// Moves the points below `pivot` to the front, and returns where the rest begin. It swaps every point, since
// a branch here would be mispredicted half the time.
uint partition(global real4* points, uint begin, uint end, uint axis, real pivot, bool or_equal) {
  global real4* rest = points + begin;
  for (global real4* next = rest; next < points + end; ++next) {
    const real coordinate = ((global real*)next)[axis];
    const real4 point = *next;
    *next = *rest;
    *rest = point;
    rest += or_equal ? coordinate <= pivot : coordinate < pivot;
  }
  return rest - points;
}

// The median of three pseudo-random points, so that no regular order of the input is a bad case.
real choose_pivot(global const real4* points, uint begin, uint end, uint axis, uint* random) {
  real samples[3];
  for (int sample = 0; sample < 3; ++sample) {
    *random = *random * 1664525u + 1013904223u;
    samples[sample] = along(points[begin + (uint)((ulong)*random * (end - begin) >> 32)].xyz, axis);
  }
  return max(min(samples[0], samples[1]), min(max(samples[0], samples[1]), samples[2]));
}

kernel void select_medians(uint size, uint level, global real4* points) {
  const uint rank = get_global_id(0);
  uint begin = run_start(size, level, rank), end = run_start(size, level, rank + 1);
  const uint middle = run_start(size, level + 1, 2 * rank + 1);
  const Box box = bounds_of(points, begin, end);
  const uint axis = greatest_axis(box.high.xyz - box.low.xyz);
  for (uint random = middle; begin < middle;) {
    const real pivot = choose_pivot(points, begin, end, axis, &random);
    uint split = partition(points, begin, end, axis, pivot, false);
    // Nothing is below the pivot, so set aside its equals, which may be parted anywhere.
    if (split == begin) split = min(middle, partition(points, begin, end, axis, pivot, true));
    if (split <= middle) {
      begin = split;
    } else {
      end = split;
    }
  }
}
