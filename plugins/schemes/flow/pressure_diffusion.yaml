name: pressure_diffusion
doc: Evens out the pressure where it departs from a linear one (Antuono et al. 2010).
fields:
  pressure_slope: {type: vector, unit: Pa/m, scratch: true}
  shore: {type: real, scratch: true}
parameters:
  leak: {default: 0.002}
  band: {default: 0.5}
  diffusion: {default: 0.15}
pair: |
  let bend = j.pressure - i.pressure + dot(i.pressure_slope + j.pressure_slope, r) / 2
  # Where a surface meets a wall, particles rest only with a slightly uneven pressure. Evening it out would stir them.
  let spared = band * max(i.shore, j.shore) * i.rest_density * length(gravity) * h
  let excess = bend - clamp(bend, -spared, spared) + leak * sound_speed^2 * (i.slack - j.slack) * (max(i.slack, j.slack) < 0.4 * i.rest_density)
  let rate = -2 * diffusion * h / sound_speed * excess * kernel_slope(distance) * j.mass / j.rest_density
  # The slope jumps between two fluids. Groups of one rest density are one fluid.
  i.density_rate += j.rest_density == i.rest_density ? rate : 0
