name: wall_contact
doc: >-
  A drop or a film has no pressure to hold it off a wall. It is stopped near the face, along the normal alone and with no
  rebound. Each wall particle stands for a cylinder that reaches from it up to the face.
fields:
  wall_contact_gap: {type: real, unit: m, scratch: true}
  wall_contact_normal: {type: vector, unit: 1, scratch: true}
  wall_contact_velocity: {type: vector, unit: m/s, scratch: true}
  wall_contact_weight: {type: real, unit: 1, scratch: true}
  spreading_velocity: {type: vector, unit: m/s, scratch: true}
pair: |
  let along = dot(r, j.wall_normal)
  let across = r - along * j.wall_normal
  let above = abs(along) - j.wall_depth
  let aside = length(across) - min(j.wall_depth, spacing / 2)
  # A body that lands on a particle may press it into a solid. It must not slip on between the cylinders.
  let is_buried = along < j.wall_depth - 0.2 * spacing && distance < 0.9 * spacing && i.support_cover - i.fluid_cover > 0.6
  let gap = is_buried ? along - j.wall_depth : max(above, aside)
  let weight = max(0.6 - gap / spacing, 0)^4
  # Over an edge, a particle is behind the other face, and that face must not turn it back.
  let is_above = above > min(aside, 0) && (along > 0 || aside < 0) && dot(j.wall_normal, j.wall_normal) > 0
  i.wall_contact_gap min= gap
  i.wall_contact_weight += weight
  i.wall_contact_normal += weight * (is_buried ? j.wall_normal : is_above ? sign(along) * j.wall_normal : across / max(length(across), 1e-3 * spacing))
  i.wall_contact_velocity += weight * (i.velocity - j.velocity)
after: |
  let normal = normalize(i.wall_contact_normal)
  # A particle that stands for part of a cell starts nearer to the face.
  let share = min(i.mass / (i.rest_density * spacing^dimensions), 1)
  let room = min(i.wall_contact_gap, spacing) - 0.3 * spacing * share
  let response = 2 * acoustic_step()
  # It may come as fast as leaves it time to stop. From too near it is eased out.
  # One that is buried a spacing deep is pushed out hard.
  let allowed = ((room > 0 ? room : 0.1 * room) + 0.4 * min(room + 1.3 * spacing, 0)) / response
  let excess = -dot(i.wall_contact_velocity, normal) / max(i.wall_contact_weight, 1e-12) - allowed
  i.acceleration += (1 - confinement()) * max(excess, 0) * 1.5 / response * normal
  # In a full vessel the pressure turns the flow, and a particle that cuts a corner is only moved aside.
  i.spreading_velocity += confinement() * max(excess, 0) * normal
