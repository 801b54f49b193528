name: soil_strain
doc: >-
  A soil's velocity gradient, exact for a linear flow. A wall mirrors the particle's velocity, and along its face only
  until the soil slides on it.
radius: 2.6 * spacing
fields:
  soil_slope: {type: matrix, unit: 1/s, scratch: true}
  strain_rate: {type: matrix, unit: 1/s, scratch: true}
  soil_moments: {type: matrix, unit: 1, scratch: true}
  soil_crowding: {type: vector, unit: 1/m, scratch: true}
  hourglass_rate: {type: vector, unit: 1/s, scratch: true, doc: 'The velocity that the gradient does not explain, over the spacing.'}
  mixing_rate: {type: real, unit: 1/s, scratch: true}
  stress_mixing: {type: matrix, unit: Pa/s, scratch: true}
  mixing_across: {type: real, unit: Pa/s, scratch: true}
  looseness: {type: real, unit: 1, scratch: true, doc: 1 for a grain in a spray or in a film.}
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
  # A wall does not pull, so it must not stretch the soil either: that would make energy.
  let parts = dot(traction, normal) > 0
  let difference = j.is_soil ? j.velocity - i.velocity : 2 * (relative - slides * slip - parts * (relative - slip)) - swing
  i.soil_slope += slope * outer(difference, r)
  i.soil_moments -= slope * outer(r, r)
  i.soil_crowding += j.is_soil * slope * r
  i.hourglass_rate += j.is_soil * slope * spacing * difference
  i.looseness -= j.is_soil * slope * r2 / dimensions
  # Flow scatters the stresses of neighbours, so they are evened out while it lasts. The slope of the weight is spared.
  let mixing = -slope * spacing^2 * (i.mixing_rate + j.mixing_rate) / 2
  let weight = i.rest_density * dot(gravity, r) / (1 + i.friction_sine)
  i.stress_mixing += same_group ? mixing * (j.stress - i.stress - weight * identity) : 0
  i.mixing_across += dimensions == 2 && same_group ? mixing * (j.stress_across - i.stress_across - weight) : 0
after: |
  i.looseness = 1 - smoothstep(0.3, 0.6, i.looseness)
  # The addition is for grains that have few neighbours.
  i.soil_slope = i.soil_slope * inverse(i.soil_moments + 1e-3 * identity)
  i.hourglass_rate += spacing * (i.soil_slope * i.soil_crowding)
  i.strain_rate = (i.soil_slope + transpose(i.soil_slope)) / 2
