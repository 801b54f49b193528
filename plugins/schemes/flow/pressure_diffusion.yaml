name: pressure_diffusion
doc: Evens out the pressure where it departs from a linear one (Antuono et al. 2010), with a delta of 0.15.
fields:
  pressure_slope: {type: vector, unit: Pa/m, scratch: true}
  shore_share: {type: real, unit: 1, scratch: true, doc: 1 where a free surface meets a solid.}
conserves: [density]
pair: |
  let bend = j.pressure - i.pressure + dot(i.pressure_slope + j.pressure_slope, r) / 2
  # At a shore, particles rest only with a slightly uneven pressure. Evening it out would stir them.
  let spared = 0.4 * shore() * i.rest_density * length(gravity) * h
  let excess = bend - clamp(bend, -spared, spared)
  let rate = -2 * 0.15 * h * conductance() * excess * kernel_slope(distance) * j.mass / j.rest_density
  # The slope jumps between two fluids.
  i.density_rate += is_same_fluid() ? rate : 0
