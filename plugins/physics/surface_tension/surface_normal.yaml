name: surface_normal
doc: The normal and the place of the surface, from the share of the open space that a particle's own fluid fills.
fields:
  own_sum: {type: real, unit: 1, scratch: true}
  own_slope: {type: vector, unit: 1/m, scratch: true}
  other_sum: {type: real, unit: 1, scratch: true, doc: 'Of the other fluid, or of the void.'}
  other_slope: {type: vector, unit: 1/m, scratch: true}
  rest_sum: {type: real, unit: 1, scratch: true, doc: 'Of solids and further fluids, which are on neither side.'}
  rest_slope: {type: vector, unit: 1/m, scratch: true}
  rest_offset: {type: vector, unit: m, scratch: true}
  rest_moments: {type: matrix, unit: 1, scratch: true}
  solid_sum: {type: real, unit: 1, scratch: true}
  solid_slope: {type: vector, unit: 1/m, scratch: true}
  solid_gap: {type: real, unit: m, scratch: true}
  own_share: {type: real, unit: 1, scratch: true}
  share_slope: {type: vector, unit: 1/m, scratch: true}
  normal: {type: vector, unit: 1, scratch: true, doc: Out of the first fluid.}
  depth: {type: real, unit: m, scratch: true, doc: From the particle to the surface along that normal.}
  nearness: {type: real, unit: 1, scratch: true, doc: The weight of that normal.}
from: [fluid, wall, body]
before: |
  i.own_sum += own_volume() * kernel(0)
pair: |
  let is_own = j.fluid_number == i.fluid_number
  let is_other = !is_own && (j.fluid_number == first || j.fluid_number == second)
  let rest = (!is_own && !is_other) * volume()
  let solid = !j.is_fluid * volume()
  i.own_sum += is_own * volume() * w
  i.own_slope += is_own * volume() * grad_w
  i.other_sum += is_other * volume() * w
  i.other_slope += is_other * volume() * grad_w
  i.rest_sum += rest * w
  i.rest_slope += rest * grad_w
  i.rest_offset += rest * w * r
  i.rest_moments -= rest * kernel_slope(distance) * outer(r, r)
  i.solid_sum += solid * w
  i.solid_slope += solid * grad_w
  i.solid_gap += j.is_fluid ? 0 : solid * w * (dot(r, j.wall_normal) - j.wall_depth)
after: |
  i.other_sum = is_free() ? max(1 - i.rest_sum - i.own_sum, 0) : i.other_sum
  i.other_slope = is_free() ? -i.own_slope - i.rest_slope : i.other_slope
  let open = i.own_sum + i.other_sum
  i.own_share = i.own_sum / open
  i.share_slope = (i.own_slope - i.own_share * (i.own_slope + i.other_slope)) / open
  # A wall cuts the kernel short, and the moments make up for that.
  let moments = 1.001 * identity - i.rest_moments + outer(i.rest_slope, i.rest_offset) / open
  let slope = inverse(moments) * (open * i.share_slope)
  i.normal = -side() * normalize(slope)
  # Across a surface the share is nearly a logistic curve, whose slope tells its width.
  let share = clamp(i.own_share, 0.02, 0.98)
  i.depth = side() * clamp(log(share / (1 - share)) * share * (1 - share) / max(length(slope), 0.02 / h), -h, 1.5 * h)
  i.nearness = exposure() * (h * length(slope))^2
