name: pressure_diffusion
doc: >-
  Evens out the part of the pressure that the pressure force does not see, as Rhie and Chow (1983) do on a grid. It
  vanishes where the pressure is linear or quadratic.
fields:
  pressure_slope: {type: vector, unit: Pa/m, scratch: true}
parameters:
  leak: {default: 0.002}
  diffusion: {default: 0.15}
pair: |
  let excess = j.pressure - i.pressure + dot(i.pressure_slope + j.pressure_slope, r) / 2 + leak * sound_speed^2 * (i.slack - j.slack) * (max(i.slack, j.slack) < 0.4 * i.rest_density)
  let rate = -2 * diffusion * h / sound_speed * excess * kernel_slope(distance) * j.mass / j.rest_density
  # The slope jumps between two fluids. Groups of one rest density are one fluid.
  i.density_rate += j.rest_density == i.rest_density ? rate : 0
