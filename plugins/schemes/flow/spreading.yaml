name: spreading
doc: >-
  Where the pressure does not keep the particles evenly spread, they move a little apart from the flow, by Fick's law
  (Lind et al. 2012). That is in a full vessel, and under suction. Still or uniformly moving fluid is left alone.
fields:
  spreading_velocity: {type: vector, unit: m/s, scratch: true}
before: |
  let stirring = h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  # The sound speed's part keeps the rounding of a zero pressure from counting as suction.
  let suction = smoothstep(0, 0.1 * i.rest_density * (stirring^2 + 1e-3 * sound_speed^2), background_pressure - i.pressure)
  # One part keeps close neighbours apart, and the other fills wide gaps. The bounds keep an explicit step stable.
  let apart = min(30 * stirring, 0.06 * sound_speed) * i.close_repulsion
  let level = -min(30 * stirring, 0.5 * sound_speed) * h * i.crowding
  let shift = max(is_full, depth_share(i.support_cover) * suction) * (apart + level)
  i.spreading_velocity += shift
  # A particle takes the velocity of the place to which it shifts, and a free surface keeps its volume.
  i.acceleration += i.velocity_slope * shift
  i.density_rate += 2 * (1 - is_full) * i.density * dot(shift, i.crowding)
