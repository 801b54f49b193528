name: contact_line
doc: The friction of a contact line on a solid, and its pull on that solid.
fields:
  line_pull: {type: vector, unit: m/s2, scratch: true}
from: [wall, body]
before: |
  let outward = -normalize(i.solid_slope)
  let along = side() * (dot(i.share_slope, outward) * outward - i.share_slope)
  # Along the wall the share rises by 1. A fluid with a free surface has only a part of that rise, by the shape of its edge.
  let lean = 0.9 * h * length(i.solid_slope) / (i.own_sum + i.other_sum) * cos(contact_angle)
  let line = 2 * length(i.solid_slope) * exposure() * (is_free() ? 1 + exp(-lean) : 1)
  let pull = coefficient * line * (sin(contact_angle) * length(along) * outward - cos(contact_angle) * along)
  i.line_pull = pull * own_volume() / (i.mass * max(i.solid_sum, 1e-9))
pair: |
  i.acceleration += 2 * i.at_line * calming_viscosity() * volume() * kernel_slope(distance) * (i.velocity - j.velocity)
  i.acceleration -= i.line_pull * volume() * w
after: |
  # The fluid has had that force through the curvature. Only the solid's reaction is new.
  i.acceleration += i.line_pull * i.solid_sum
