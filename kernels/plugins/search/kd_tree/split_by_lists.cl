// Splitting for a GPU: one work-item a point. There is a list of the points for each axis, sorted along it
// within every node. A node's extent is then at the ends of its runs and its median in the middle, and a
// stable partition of each list keeps that so for the children.

kernel void take_axis(uint size, uint axis, global const real4* points, global real* keys) {
  const uint index = get_global_id(0);
  if (index < size) keys[index] = along(points[index].xyz, axis);
}

kernel void store_list(uint size, uint axis, global const uint* order, global uint* lists) {
  const uint index = get_global_id(0);
  if (index < size) lists[axis * size + index] = order[index];
}

typedef struct {
  uint begin, middle, end;
} Run;

Run run_around(uint size, uint level, uint index) {
  const uint rank = (((ulong)(index + 1) << level) - 1) / size;
  return (Run){run_start(size, level, rank), run_start(size, level + 1, 2 * rank + 1),
               run_start(size, level, rank + 1)};
}

// Marks with 1 the points that go to a right child.
kernel void choose_sides(uint size, uint dimensions, uint level, global const real4* points,
                         global const uint* lists, global uchar* sides) {
  const uint index = get_global_id(0);
  if (index >= size) return;
  const Run run = run_around(size, level, index);
  global const uint* first = lists + run.begin;
  global const uint* last = lists + run.end - 1;
  const real3 extent =
      (real3)(points[last[0]].x - points[first[0]].x, points[last[size]].y - points[first[size]].y,
              dimensions == 3 ? points[last[2 * size]].z - points[first[2 * size]].z : 0);
  sides[lists[greatest_axis(extent) * size + index]] = index >= run.middle;
}

kernel void flag_lists(uint entries, global const uint* lists, global const uchar* sides,
                       global uint* flags) {
  const uint entry = get_global_id(0);
  if (entry < entries) flags[entry] = sides[lists[entry]];
}

// `sums` is the exclusive scan of `flags`.
kernel void split_lists(uint size, uint dimensions, uint level, global const uint* lists,
                        global const uint* flags, global const uint* sums, global uint* split) {
  const uint index = get_global_id(0);
  if (index >= size) return;
  const Run run = run_around(size, level, index);
  for (uint list = 0; list < dimensions * size; list += size) {
    const uint gone_right = sums[list + index] - sums[list + run.begin];
    split[list + (flags[list + index] ? run.middle + gone_right : index - gone_right)] = lists[list + index];
  }
}
