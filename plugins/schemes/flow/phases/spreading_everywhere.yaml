name: spreading
doc: >-
  Particles move a little apart from the flow, by Fick's law (Lind et al. 2012), so that they stay evenly spread and no gap
  opens between two fluids. Still or uniformly moving fluid is left alone.
fields:
  spreading_velocity: {type: vector, unit: m/s, scratch: true}
before: |
  let stirring = h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  # One part keeps close neighbours apart, and the other fills wide gaps. The bounds keep an explicit step stable.
  let apart = min(30 * stirring, 0.06 * sound_speed) * i.close_repulsion
  let level = -min(30 * stirring, 0.5 * sound_speed) * h * i.crowding
  # On a free surface, particles spread only along it.
  let normal = normalize(i.crowding)
  let shift = apart + level - (1 - depth_share(i.support_cover)) * dot(apart + level, normal) * normal
  i.spreading_velocity += shift
  # A particle takes the velocity of the place to which it shifts, and a free surface keeps its volume.
  i.acceleration += i.velocity_slope * shift / i.mobility
  i.density_rate += 2 * (1 - is_full) * !i.is_gas * i.density * dot(shift, i.crowding)
  let lag = (i.kernel_sum - 1) - !i.is_gas * (i.density / i.rest_density - 1)
  i.density_rate += (1 - is_full) * depth_share(i.support_cover) * min(stirring, 0.01 * sound_speed) / h * i.rest_density * lag
