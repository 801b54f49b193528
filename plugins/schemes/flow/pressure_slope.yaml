name: pressure_slope
doc: The slope of the pressure, exact for a linear one at walls and surfaces too.
fields:
  shore: {type: real, scratch: true}
  slope_moments: {type: matrix, scratch: true}
pair: |
  let volume = j.mass / j.rest_density
  i.pressure_slope += volume * (j.pressure - i.pressure) * grad_w
  i.slope_moments -= volume * kernel_slope(distance) * outer(r, r)
after: |
  i.shore = (1 - smoothstep(0.93, 0.99, i.cover)) * smoothstep(0, 0.05, i.cover - i.fluid_cover)
  let gauge = i.pressure - background_pressure
  let spurious = 2 * (is_full > 0 ? gauge : depth_share(i.cover) * min(gauge, 0)) * i.crowding
  i.pressure_slope = inverse(i.slope_moments + 1e-4 * identity) * i.pressure_slope
  i.acceleration += spurious / i.rest_density
