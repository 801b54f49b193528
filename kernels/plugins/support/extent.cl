// The box around points, and around how far they have moved from `reference`. Each work-group takes a run of
// points, and writes two corners for each box: the least values, and the greatest with the greatest squared
// length last.

typedef struct {
  real4 low, high;
} Corners;

Corners taking_in(Corners box, real4 vector) {
  const real squared = vector.x * vector.x + vector.y * vector.y + vector.z * vector.z;
  vector.w = squared == squared ? squared : INFINITY;
  box.low = vector < box.low ? vector : box.low;
  box.high = vector > box.high ? vector : box.high;
  return box;
}

// For the first work-item, the box around those of all.
Corners joined_in_group(Corners box, local Corners* shared) {
  const uint item = get_local_id(0);
  for (uint step = GROUP_SIZE / 2; step > 0; step /= 2) {
    if (item >= step && item < 2 * step) shared[item] = box;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (item < step) {
      box.low = fmin(box.low, shared[item + step].low);
      box.high = fmax(box.high, shared[item + step].high);
    }
  }
  return box;
}

kernel void PACKED(extent, (uint count, uint per_group, global const real* points, uint has_reference,
                            global const real4* reference, real4 period, real4 half_period, uint first_row,
                            global real4* boxes)) {
  UNPACK(extent);
  local Corners shared[GROUP_SIZE];
  Corners places = {(real4)INFINITY, (real4)-INFINITY}, moves = places;
  const uint first = get_group_id(0) * per_group;
  for (uint k = first + get_local_id(0); k < min(first + per_group, count); k += GROUP_SIZE) {
    const real4 point = load_point(points, k);
    places = taking_in(places, point);
    if (!has_reference) continue;
    const real4 move = point - reference[k];
    moves = taking_in(moves, NEAREST_IMAGE(move, period, half_period));
  }
#if GROUP_SIZE > 1
  places = joined_in_group(places, shared);
  barrier(CLK_LOCAL_MEM_FENCE);
  moves = joined_in_group(moves, shared);
#endif
  global Corners* row = (global Corners*)boxes + 2 * (first_row + get_group_id(0));
  if (get_local_id(0) == 0) row[0] = places, row[1] = moves;
}
