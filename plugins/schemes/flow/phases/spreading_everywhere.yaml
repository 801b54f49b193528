name: spreading
doc: >-
  Particles move a little apart from the flow, by Fick's law (Lind et al. 2012), so that they stay evenly spread and no gap
  opens between two fluids. Still or uniformly moving fluid is left alone.
fields:
  spreading_velocity: {type: vector, unit: m/s, scratch: true}
  stirring: {type: real, unit: m/s, scratch: true, doc: The rate of strain times h.}
  freedom: {type: real, unit: 1, scratch: true, doc: 1 where a particle may spread in all directions.}
functions:
  across(way, normal): dot(way, normal) * normal
before: |
  i.stirring = h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  # One part keeps close neighbours apart, and the other fills wide gaps. The bounds keep an explicit step stable.
  let apart = min(30 * i.stirring, 0.06 * sound_speed) * i.close_repulsion
  let level = -min(30 * i.stirring, 0.5 * sound_speed) * h * i.crowding
  # A free surface spreads only along itself, and only if it has a tension. More would stir a contact line.
  i.freedom = max(enclosure(), tautness() * depth_share(i.support_cover))
  let wish = mix(0.2 * tautness() * (apart + level - across(apart + level, normalize(i.crowding))), apart + level, i.freedom)
  # Under a gas, a shift across the face would damp gentle waves.
  let is_gentle = (1 - smoothstep(0, 0.1, i.solid_kernel_sum)) * (1 - smoothstep(0.002, 0.008, i.stirring / sound_speed))
  let shift = (1 - thinness()) * (wish - is_gentle * smoothstep(0, 0.05, i.gas_share) * across(wish, normalize(i.foreign_slope)))
  i.spreading_velocity += shift
  # A particle takes the velocity of the place to which it shifts, and a free surface keeps its volume.
  i.acceleration += i.velocity_slope * shift / i.mobility
  i.density_rate += 2 * (1 - i.freedom) * !i.is_gas * i.density * dot(shift, i.crowding)
