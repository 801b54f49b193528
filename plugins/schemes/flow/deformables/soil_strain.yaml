name: soil_strain
doc: >-
  A soil's velocity gradient, exact for a linear flow. A wall mirrors the particle's velocity, and along its face only
  until the soil slides on it.
radius: 2.6 * spacing
fields:
  soil_slope: {type: matrix, unit: 1/s, scratch: true}
  strain_rate: {type: matrix, unit: 1/s, scratch: true}
  soil_correction: {type: matrix, unit: 1, scratch: true}
  soil_crowding: {type: vector, unit: 1/m, scratch: true}
pair: |
  let slope = j.mass / j.rest_density * soil_slope(distance)
  let spin = j.wall_spin
  let swing = dimensions == 2 ? spin.x * vector(-r.y, r.x) :
    vector(spin.y * r.z - spin.z * r.y, spin.z * r.x - spin.x * r.z, spin.x * r.y - spin.y * r.x)
  let relative = j.velocity + swing - i.velocity
  let normal = j.wall_normal
  let slip = relative - dot(relative, normal) * normal
  let traction = i.stress * normal
  let rubbing = traction - dot(traction, normal) * normal
  let slides = !j.is_rough && length(rubbing) >= -j.friction * dot(traction, normal) && dot(rubbing, slip) * dot(r, normal) <= 0
  let difference = j.is_soil ? j.velocity - i.velocity : 2 * (relative - slides * slip) - swing
  i.soil_slope += slope * outer(difference, r)
  i.soil_correction -= slope * outer(r, r)
  i.soil_crowding += j.is_soil * slope * r
after: |
  # The addition is for grains that have few neighbours.
  i.soil_correction = 1.01 * inverse(i.soil_correction + 0.01 * identity)
  i.soil_slope = i.soil_slope * i.soil_correction
  i.strain_rate = (i.soil_slope + transpose(i.soil_slope)) / 2
