name: wall_pressure
doc: A wall particle takes the pressure of the fluid near it, continued hydrostatically (Adami et al. 2012).
fields:
  body_acceleration: {type: vector, unit: m/s2, scratch: true}
  wall_weight: {type: real, unit: 1, scratch: true}
  wall_shares: {type: real, unit: 1, scratch: true}
  wall_load: {type: real, unit: Pa, scratch: true}
  wall_head: {type: real, unit: Pa, scratch: true}
  wall_dryness: {type: real, unit: 1, scratch: true, doc: The share of the particle that lies above the level of the fluid near it.}
  wall_cover: {type: real, unit: 1, scratch: true}
  fluid_crowding: {type: vector, unit: 1/m, scratch: true}
pair: |
  let weight = j.mass / j.rest_density * w
  let pull = gravity + j.body_acceleration - i.acceleration
  # A drop has no hydrostatic slope, and would be braked by one.
  let rise = smoothstep(0.1, 0.35, j.fluid_cover) * j.rest_density * dot(pull, r)
  i.wall_weight += weight
  # Spray would rebound from its own pressure faster than it came, so the wall returns only what weight could cause.
  let gauge = j.pressure - background_pressure
  let returned = mix(min(gauge, 2 * h * j.rest_density * length(pull)), gauge, max(smoothstep(0.65, 0.85, j.support_cover), is_full))
  # In a full vessel the nearest fluid counts most, which keeps the peak at a stagnation point.
  let share = is_full > 0 ? 1e6 * weight * (w / kernel(0))^2 : weight
  i.wall_shares += share
  i.wall_load += share * (returned + rise)
  i.wall_head += weight * (gauge + j.rest_density * dot(pull, r))
  i.fluid_crowding += j.mass / j.rest_density * grad_w
  i.wall_cover += weight * j.support_cover
  i.viscous_pressure += weight * j.viscous_pressure
after: |
  # The means fade in at the edge of the support. They would otherwise jump, and on a lattice rounding would decide.
  let total = max(i.wall_weight, 1e-6)
  let parting = parting_pressure(i.wall_cover / total)
  i.pressure = background_pressure + max(i.wall_load / max(i.wall_shares, 1e-6), parting)
  let spacings_above = (parting - i.wall_head / total) / max(wet_density() * length(gravity - i.acceleration) * spacing, 1e-9)
  i.wall_dryness = (1 - is_full) * clamp(0.5 + spacings_above, 0, 1)
  i.viscous_pressure = i.viscous_pressure / total
  i.density = density_of(i.pressure - background_pressure)
