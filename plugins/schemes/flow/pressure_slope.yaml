name: pressure_slope
doc: >-
  The slope of the pressure as the force sees it. The symmetric form also pushes particles apart in proportion to the
  pressure itself. That is taken back where it would make them clump (Sun et al. 2018), and in a full vessel.
fields:
  unevenness: {type: vector, unit: 1/m, scratch: true}
pair: |
  let volume = j.mass / j.rest_density
  i.pressure_slope += volume * ((i.pressure - background_pressure) + (j.pressure - background_pressure)) * grad_w
after: |
  let gauge = i.pressure - background_pressure
  let spurious = 2 * (is_full > 0 ? gauge : depth_share(i.cover) * min(gauge, 0)) * i.crowding
  i.pressure_slope = i.pressure_slope - spurious
  i.acceleration += spurious / i.rest_density
