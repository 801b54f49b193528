name: pressure_slope
doc: The slope of the pressure, exact for a linear one at walls and surfaces too.
fields:
  shore_share: {type: real, unit: 1, scratch: true}
  slope_moments: {type: matrix, unit: 1, scratch: true}
pair: |
  let volume = is_same_fluid() * neighbor_volume()
  i.pressure_slope += volume * (j.pressure - i.pressure) * grad_w
  i.slope_moments -= volume * kernel_slope(distance) * outer(r, r)
after: |
  i.pressure_slope = inverse(i.slope_moments + 1e-4 * identity) * i.pressure_slope
  i.shore_share = (1 - smoothstep(0.93, 0.99, i.support_cover)) * smoothstep(0, 0.05, i.support_cover - i.fluid_cover)
  # The symmetric force has a part that goes with the pressure itself and not with its slope. It would clump particles under
  # suction (Sun et al. 2018), and in a full vessel make the flow depend on an added pressure. There it is taken back.
  let gauge = i.pressure - background_pressure
  i.acceleration += 2 * idle_pressure(gauge) * i.crowding / own_density()
