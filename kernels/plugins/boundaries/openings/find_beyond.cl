// Flags the particles that are beyond an opening's face and within its buffer, and the others. The axes are
// divided by the spacing, and the first goes into the fluid. `limits` has the depth, the two half widths and
// the radius, in spacings.
kernel void PACKED(find_beyond,
                   (uint count, global const real* positions, real4 middle, real4 inward, real4 first_axis,
                    real4 second_axis, real4 limits, global uchar* is_beyond, global uchar* stays)) {
  UNPACK(find_beyond);
  const size_t k = get_global_id(0);
  if (k >= count) return;
  positions += k * DIMENSIONS;
  const real4 offset =
      (real4)(positions[0], positions[1], DIMENSIONS == 3 ? positions[DIMENSIONS - 1] : 0, 0) - middle;
  const real ahead = dot(offset, inward), first = dot(offset, first_axis), second = dot(offset, second_axis);
  // A little way beyond, so that rounding cannot send a particle to and fro.
  const bool leaves = ahead < (real)-0.01f && ahead > -limits.x && fabs(first) < limits.y &&
                      fabs(second) < limits.z && first * first + second * second < limits.w * limits.w;
  is_beyond[k] = leaves, stays[k] = !leaves;
}
