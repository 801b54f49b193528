// The yardstick for a CPU: one pass of weakly compressible SPH as it is usually written. A work-item takes
// one particle, and goes through the 5 x 5 rows of cells around it, each half a support wide. Lengths are in
// spacings, with h = 1.5. A place has the pressure in w, and a velocity the density.
kernel void cell_walk(uint count, int4 cells, global const uint* restrict cell_starts,
                      global const float4* restrict places, global const float4* restrict velocities,
                      global float4* restrict rates) {
  const uint i = get_global_id(0);
  if (i >= count) return;
  const float h = 1.5f;
  const float4 place = places[i], velocity = velocities[i];
  const int cell_x = place.x / h, cell_y = place.y / h, cell_z = place.z / h;
  float rate_x = 0, rate_y = 0, rate_z = 0, density_rate = 0;
  for (int layer = cell_z - 2; layer <= cell_z + 2; ++layer) {
    for (int row = cell_y - 2; row <= cell_y + 2; ++row) {
      global const uint* starts = cell_starts + (layer * cells.y + row) * cells.x + cell_x;
      for (uint j = starts[-2], end = starts[3]; j < end; ++j) {
        const float4 other = places[j];
        const float x = place.x - other.x, y = place.y - other.y, z = place.z - other.z;
        const float squared = x * x + y * y + z * z;
        if (squared >= 4 * h * h) continue;
        const float4 flow = velocities[j];
        const float rest = 1 - sqrt(squared) * (0.5f / h), slope = -0.275f * rest * rest * rest;
        const float parting =
            x * (velocity.x - flow.x) + y * (velocity.y - flow.y) + z * (velocity.z - flow.z);
        const float softened = 1 / (squared + 0.01f * h * h), volume = 1 / flow.w;
        // Continuity with density diffusion, then pressure with artificial viscosity.
        density_rate += slope * (parting + 6 * (velocity.w * volume - 1) * squared * softened);
        float push = (place.w + other.w) * volume * (1 / velocity.w);
        if (parting < 0) push -= 0.6f * parting * softened / (velocity.w + flow.w);
        rate_x -= slope * push * x, rate_y -= slope * push * y, rate_z -= slope * push * z;
      }
    }
  }
  rates[i] = (float4)(rate_x, rate_y, rate_z, density_rate);
}
