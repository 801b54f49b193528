// The box around points, or around how far they have moved from `reference`. Each work-group takes a run of
// points and writes two rows: its least values, and its greatest with the greatest squared length last.
kernel void extent(uint count, uint per_group, global const real* points, uint has_reference,
                   global const real4* reference, real4 period, real4 half_period, global real4* boxes) {
  real4 low = INFINITY, high = -INFINITY;
  const uint first = get_group_id(0) * per_group, item = get_local_id(0);
  for (uint k = first + item; k < min(first + per_group, count); k += GROUP_SIZE) {
    real4 point = load_point(points, k);
    if (has_reference) {
      point -= reference[k];
      point = NEAREST_IMAGE(point, period, half_period);
    }
    const real squared = point.x * point.x + point.y * point.y + point.z * point.z;
    point.w = squared == squared ? squared : INFINITY;
    low = point < low ? point : low;
    high = point > high ? point : high;
  }
#if GROUP_SIZE > 1
  local real4 lows[GROUP_SIZE], highs[GROUP_SIZE];
  for (uint step = GROUP_SIZE / 2; step > 0; step /= 2) {
    if (item >= step && item < 2 * step) lows[item] = low, highs[item] = high;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) low = fmin(low, lows[item + step]), high = fmax(high, highs[item + step]);
  }
#endif
  if (item == 0) boxes[2 * get_group_id(0)] = low, boxes[2 * get_group_id(0) + 1] = high;
}
