name: spreading
doc: >-
  Where the pressure does not keep the particles evenly spread, they move a little apart from the flow, by Fick's law
  (Lind et al. 2012). Still or uniformly moving fluid is left alone.
parameters:
  fick: {default: 30}
  cap: {default: 0.06}
  wide: {default: 30}
  widecap: {default: 0.5}
fields:
  spreading_velocity: {type: vector, unit: m/s, scratch: true}
before: |
  let stirring = h * sqrt(trace(i.strain_rate * i.strain_rate))
  let suction = smoothstep(0, 0.1, (background_pressure - i.pressure) / (i.rest_density * max(stirring^2, 1e-12)))
  let share = max(is_full, depth_share(i.cover) * suction)
  let shift = share * (min(fick * stirring, cap * sound_speed) * i.repulsion - min(wide * stirring, widecap * sound_speed) * h * i.crowding)
  i.spreading_velocity += shift
  # A particle takes the velocity of the place to which it shifts.
  i.acceleration += i.velocity_slope * shift
  i.density_rate += 2 * (1 - is_full) * i.density * dot(shift, i.crowding)
