name: wall_pressure
doc: A wall particle takes the mean pressure of the fluids near it. Outputs and seepage.yaml read it, and the fluids do not.
fields:
  body_acceleration: {type: vector, unit: m/s2, scratch: true}
  wall_weight: {type: real, unit: 1, scratch: true}
  wall_load: {type: real, unit: Pa, scratch: true}
  fluid_crowding: {type: vector, unit: 1/m, scratch: true}
  solid_acceleration: {type: vector, unit: m/s2, scratch: true, doc: 'For the pressure force, which cannot read what it adds to.'}
before: |
  i.solid_acceleration = i.acceleration
pair: |
  let weight = neighbor_volume() * w
  let rise = j.rest_density * dot(gravity + j.body_acceleration - i.acceleration, r)
  i.wall_weight += weight
  i.wall_load += weight * (j.pressure - background_pressure + rise)
  i.fluid_crowding += neighbor_volume() * grad_w
after: |
  i.pressure = background_pressure + i.wall_load / max(i.wall_weight, 1e-6)
