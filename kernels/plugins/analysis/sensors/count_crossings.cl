// Counts the particles that have passed through a flat section since the last step. Lengths are in spacings.
// `sides` has for each particle 1 or -1 if it was just before or behind the section's plane, and otherwise 0.
// `limits` has that zone's depth, the section's half widths, and its radius. `counts` are two sums of 64
// bits, forwards and backwards, of `scale` times the masses. Whole numbers add up alike in any order.
kernel void PACKED(count_crossings, (uint count, global const real* positions, global const real* masses,
                                     global int* sides, real4 middle, real4 period, real4 normal,
                                     real4 first_axis, real4 second_axis, real4 limits, real scale,
                                     global uint* counts, uint has_guards, global const int* guards)) {
  UNPACK(count_crossings);
  const uint k = get_global_id(0);
  if (k >= count) return;
  positions += (size_t)k * DIMENSIONS;
  real4 offset =
      (real4)(positions[0], positions[1], DIMENSIONS == 3 ? positions[DIMENSIONS - 1] : 0, 0) - middle;
  offset = period > 0 ? offset - period * rint(offset / period) : offset;
  const real ahead = dot(offset, normal), first = fabs(dot(offset, first_axis)),
             second = fabs(dot(offset, second_axis));
  const int side = fabs(ahead) > limits.x ? 0 : ahead > 0 ? 1 : -1, last_side = sides[k];
  if (side == last_side) return;
  sides[k] = side;
  if (side * last_side == 0 || (has_guards && guards[k]) || first > limits.y || second > limits.z ||
      first * first + second * second > limits.w * limits.w)
    return;
  global uint* sum = counts + (side > 0 ? 0 : 2);
  const uint amount = (uint)rint(scale * masses[k]);
  if (atomic_add(sum, amount) > ~amount) atomic_inc(sum + 1);
}
