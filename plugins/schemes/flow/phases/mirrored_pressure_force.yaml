name: pressure_force
doc: >-
  The pressure force in the symmetric form. A solid shows each particle that particle's own pressure, continued hydrostatically,
  so it serves whichever fluid touches it.
fields:
  body_acceleration: {type: vector, unit: m/s2, scratch: true}
  solid_acceleration: {type: vector, unit: m/s2, scratch: true}
  foreign_pull: {type: vector, unit: m/s2, scratch: true}
  wall_pull: {type: vector, unit: m/s2, scratch: true}
conserves: [momentum, angular_momentum]
pair: |
  let own = i.pressure - background_pressure
  let pull = gravity + i.body_acceleration - j.solid_acceleration
  let rise = own_density() * dot(pull, r)
  let at_solid = max(2 * own - rise, 2 * parting_pressure(i.support_cover))
  # The slope jumps where two fluids meet, which is not halfway between the particles.
  let kink = !is_same_fluid() * (own_density() - j.mass / neighbor_volume()) * dot(pull, i.to_interface + j.to_interface) / 2
  let pressures = j.is_fluid ? face_pressures(own, j.pressure - background_pressure - kink) : at_solid
  i.acceleration -= neighbor_volume() / own_density() * pressures * grad_w
  i.wall_pull += !j.is_fluid * neighbor_volume() * w * pull
  i.foreign_pull -= !is_same_fluid() * neighbor_volume() * dot(gravity + i.body_acceleration, r) * grad_w
after: |
  # Gravity gets the error that the sum for the pressure's slope has, so that still fluid is in balance however it lies.
  let pull = gravity + i.body_acceleration
  i.acceleration += depth_share(i.support_cover) * (i.slope_moments * pull + i.foreign_pull - pull)
  # Along a wall, the pressure has the fluid's own slope, and not the hydrostatic one.
  let missed = i.solid_kernel_sum * i.pressure_slope / own_density() - i.wall_pull
  let normal = normalize(i.solid_kernel_slope)
  i.acceleration -= missed - dot(missed, normal) * normal
