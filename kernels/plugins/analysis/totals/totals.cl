// Sums over runs of particles, which the host adds up in double precision. A run writes five rows of four:
// the sums of position, of mass times position with the mass, and of momentum with the kinetic energy; then
// its least and its greatest position. A field with a stride of zero is the same for all particles.

real4 load_vector(global const real* values, size_t index) {
  values += index * DIMENSIONS;
  return (real4)(values[0], values[1], DIMENSIONS == 3 ? values[DIMENSIONS - 1] : 0, 0);
}

// Kahan's compensated sum.
void add(real4* sum, real4* lost, real4 value) {
  const real4 corrected = value - *lost, next = *sum + corrected;
  *lost = (next - *sum) - corrected;
  *sum = next;
}

kernel void PACKED(totals,
                   (uint count, uint run, global const real* positions, global const real* velocities,
                    uint velocity_stride, global const real* masses, uint mass_stride, global real4* rows)) {
  UNPACK(totals);
  const uint first = get_global_id(0) * run;
  if (first >= count) return;
  real4 sums[3] = {0, 0, 0}, lost[3] = {0, 0, 0}, low = INFINITY, high = -INFINITY;
  for (uint k = first; k < min(first + run, count); ++k) {
    const real4 position = load_vector(positions, k), velocity = load_vector(velocities, k * velocity_stride);
    const real mass = masses[k * mass_stride];
    add(sums, lost, position);
    add(sums + 1, lost + 1, mass * (real4)(position.xyz, 1));
    add(sums + 2, lost + 2, mass * (real4)(velocity.xyz, dot(velocity, velocity) / 2));
    low = position < low ? position : low;
    high = position > high ? position : high;
  }
  rows += get_global_id(0) * 5;
  rows[0] = sums[0], rows[1] = sums[1], rows[2] = sums[2], rows[3] = low, rows[4] = high;
}
