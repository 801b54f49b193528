name: pressure_force
doc: >-
  The pressure force in the symmetric form. A solid shows each particle that particle's own pressure, continued hydrostatically,
  so it serves whichever fluid touches it. Still fluids are in balance however their particles lie.
fields:
  body_acceleration: {type: vector, unit: m/s2, scratch: true}
  solid_acceleration: {type: vector, unit: m/s2, scratch: true}
  wall_share: {type: real, unit: 1, scratch: true}
  wall_pull: {type: vector, unit: m/s2, scratch: true}
pair: |
  let own = i.pressure - background_pressure
  let pull = gravity + i.body_acceleration - j.solid_acceleration
  # A drop has no hydrostatic slope, and would be braked by one.
  let rise = max(smoothstep(0.1, 0.35, i.fluid_cover), enclosure()) * own_density() * dot(pull, r)
  # Above a free surface, a wall pushes no more than the void beside it does. That is unless a tension holds the fluid up.
  let weight_of_layer = max(own_density() * length(pull) * spacing, 1e-9)
  let is_heavy = smoothstep(0, 0.1, weight_of_layer / (i.capillary_suction + 1e-9))
  let dryness = (1 - enclosure()) * is_heavy * clamp(0.5 + (i.surface_pressure - own + rise) / weight_of_layer, 0, 1)
  let at_solid = mix(2 * own - rise, 2 * i.surface_pressure, dryness)
  # The slope jumps where two fluids meet, which is not halfway between the particles.
  let kink = !is_same_fluid() * (own_density() - j.mass / neighbor_volume()) * dot(pull, i.to_interface + j.to_interface) / 2
  # A gas that has gained inertia must still follow the liquid's pressure, where that departs from the hydrostatic.
  let departure = j.pressure - kink - i.pressure + (own_density() + j.mass / neighbor_volume()) / 2 * dot(pull, r)
  let gain = (i.gains_inertia && !j.is_gas) * (1 / i.mobility - 1) * departure
  let pressures = j.is_fluid ? face_pressures(own, j.pressure - background_pressure - kink + gain) : at_solid
  i.acceleration -= neighbor_volume() / own_density() * pressures * grad_w
  i.wall_share += j.is_fluid ? 0 : (1 - dryness) * neighbor_volume() * w
  i.wall_pull += !j.is_fluid * (1 - dryness) * neighbor_volume() * w * pull
after: |
  # Gravity gets the error that the sum for the pressure's slope has.
  let pull = gravity + i.body_acceleration
  i.acceleration += enclosure() * (i.slope_moments * pull + i.foreign_pull - pull)
  # Along a wall, the pressure has the fluid's own slope, and not the hydrostatic one.
  let missed = trust() * (i.wall_share * i.pressure_slope / own_density() - i.wall_pull)
  let normal = normalize(i.solid_kernel_slope)
  i.acceleration -= missed - dot(missed, normal) * normal
