name: contact
doc: >-
  Holds a deformable solid's particles off one other solid, each of whose outer particles stands for a cylinder that reaches
  up to its face. The force goes with the cube of the overlap, so that only a hard contact shortens the step.
parameters:
  friction: {unit: 1, default: 0}
  modulus: {unit: Pa, default: 0, doc: Of the softer of the two.}
fields:
  contact_rate: {type: real, unit: 1/s, scratch: true, doc: One over the longest step that its contacts allow.}
  contact_stress: {type: matrix, unit: Pa, scratch: true, doc: 'A force acts on the face of a cell, and so also squeezes that.'}
  touch_weight: {type: real, unit: m2, scratch: true}
  touch_overlap: {type: vector, unit: m, scratch: true}
  touch_velocity: {type: vector, unit: m/s, scratch: true}
  touch_depth: {type: real, unit: m, scratch: true}
  touch_closing: {type: real, unit: m/s, scratch: true}
  touch_load: {type: real, unit: 1, scratch: true, doc: The particle's mass over that of the other solid which it moves.}
  touch_jump: {type: real, unit: m, scratch: true, doc: The new overlap that no approach explains.}
  touch_allowance: {type: real, unit: m, doc: 'The overlap of the start, and the jumps since. It exerts no force.'}
  touch_last_depth: {type: real, unit: m}
  touch_grip: {type: vector, unit: m/s2, doc: The friction that it holds without sliding.}
  touch_reaction: {type: vector, unit: N, scratch: true}
functions:
  along(): dot(r, j.wall_normal)
  across(): r - along() * j.wall_normal
  above(): abs(along()) - j.wall_depth
  # The cylinders are wide enough to cover the face between them.
  aside(): "length(across()) - min(1.5 * j.wall_depth, (dimensions == 2 ? 0.55 : 0.72) * j.own_spacing)"
  reach(): min(i.rest_depth, i.own_spacing / 2)
  side_overlap(): reach() * length(cell_along(normalize(across()))) - aside()
  face_overlap(): reach() * length(cell_along(j.wall_normal)) - above()
  # At an edge, a particle may meet a cylinder from the side.
  is_beside(): face_overlap() > max(0.4 * i.own_spacing, side_overlap())
  normal(): "is_beside() ? normalize(across()) : sign(along()) * j.wall_normal"
  # A solid touches itself only where two of its faces look at each other.
  may_touch(): "!i.is_held && (!same_group || dot(i.wall_normal, j.wall_normal) < -0.3 && along() > 0 && dot(r, i.wall_normal) < 0)"
  overlap(): "!may_touch() ? -radius : is_beside() ? side_overlap() : aside() < 0 ? face_overlap() : -radius"
  # The slope of the acceleration over the overlap is the square of this times the overlap.
  hardness(): sqrt(100 * modulus / i.rest_density) / i.own_spacing^2
  depth(): length(i.touch_overlap)
  frequency(): hardness() * depth()
  push(): frequency() * max(frequency() * depth() / 3 - 0.3 * dot(i.touch_velocity, normalize(i.touch_overlap)), 0)
  along_face(value): value - dot(value, normalize(i.touch_overlap)) * normalize(i.touch_overlap)
  within_friction(value): value * min(friction * push() / max(length(value), 1e-20), 1)
start:
  pair: i.touch_allowance max= overlap()
  after: i.touch_allowance = max(i.touch_allowance, 0)
pair: |
  let overlap = overlap() - i.touch_allowance
  let weight = max(overlap, 0)^2
  i.touch_weight += weight
  i.touch_overlap += weight * overlap / i.own_spacing^2 * normal()
  i.touch_velocity += weight / i.own_spacing^2 * (i.velocity - j.velocity)
  i.touch_depth max= overlap
  i.touch_closing max= may_touch() * dot(j.velocity - i.velocity, normal())
  i.touch_load max= i.rest_density * i.own_spacing * j.contact_mobility
after: |
  let share = i.own_spacing^2 / max(i.touch_weight, 1e-14 * i.own_spacing^2)
  # A face lies beyond its particle, and so gives way 2.5 times as easily.
  let stiffening = hardness() * sqrt(2.5 + max(i.touch_load, 0))
  let closing = max(i.touch_closing, 0)
  # Around an edge, a particle may find itself deep in a cylinder at once. The spring would shoot it out.
  i.touch_jump = max(i.touch_depth - i.touch_last_depth - 0.01 * i.own_spacing - 1.5 * sqrt(closing / stiffening), 0)
  i.touch_depth -= i.touch_jump
  i.touch_overlap = min(share * depth(), max(i.touch_depth, 0)) * normalize(i.touch_overlap)
  i.touch_velocity = share * i.touch_velocity
  let rubbing = within_friction(along_face(i.touch_grip - 0.3 * frequency() * i.touch_velocity))
  let acceleration = push() * normalize(i.touch_overlap) + rubbing
  i.acceleration += acceleration
  let normal = normalize(i.touch_overlap)
  i.contact_stress += i.rest_density * push() * reach() * outer(normal, normalize(cell_along(normal)))
  i.touch_reaction = -i.mass * acceleration
  # The spring's frequency now, and what it would be after a step at this speed.
  let coming = min(closing / max(-i.touch_depth, 1e-6 * i.own_spacing), 1.5 * sqrt(stiffening * closing))
  i.contact_rate max= max(1.2 * stiffening * max(i.touch_depth, 0), coming)
step: |
  i.touch_grip = within_friction(along_face(i.touch_grip - dt / 2 * frequency()^2 * i.touch_velocity))
  i.touch_allowance = max(i.touch_allowance + i.touch_jump + clamp(i.touch_depth, -radius, 0), 0)
  i.touch_last_depth = max(i.touch_depth, 0)
