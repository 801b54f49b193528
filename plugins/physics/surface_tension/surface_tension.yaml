name: surface_tension
doc: >-
  Surface tension between two fluids, or on the free surface of one, under `flow`. The pressure jumps by the coefficient times the
  surface's curvature (Brackbill et al. 1992). The force has the form of the pressure force, so the two can balance exactly.
parameters:
  coefficient: {unit: N/m, default: 0, min: 0, doc: 0.072 for water and air.}
  contact_angle:
    unit: rad
    default: pi / 2
    varies: true
    doc: At which the surface meets walls and bodies, measured inside the first fluid. It may be a formula of the place.
  # surface_tension.cpp gives these, and takes them out of the stage's keys.
  first: {unit: 1, default: 0, doc: The number of the first fluid.}
  second: {unit: 1, default: -1, doc: 'That of the second, or -1.'}
  densities: {unit: kg/m3, default: 1, doc: The sum of theirs.}
fields:
  own_sum: {type: real, unit: 1, scratch: true}
  own_slope: {type: vector, unit: 1/m, scratch: true}
  other_sum: {type: real, unit: 1, scratch: true}
  other_slope: {type: vector, unit: 1/m, scratch: true}
  rest_sum: {type: real, unit: 1, scratch: true, doc: 'Of solids and further fluids, which are on neither side.'}
  rest_slope: {type: vector, unit: 1/m, scratch: true}
  rest_offset: {type: vector, unit: m, scratch: true}
  rest_moments: {type: matrix, unit: 1, scratch: true}
  solid_sum: {type: real, unit: 1, scratch: true}
  solid_slope: {type: vector, unit: 1/m, scratch: true}
  solid_gap: {type: real, unit: m, scratch: true}
  normal: {type: vector, unit: 1, scratch: true, doc: Out of the first fluid.}
  depth: {type: real, unit: m, scratch: true, doc: From the particle to the surface along that normal.}
  nearness: {type: real, unit: 1, scratch: true}
  turning: {type: real, unit: 1/m, scratch: true}
  extent: {type: real, unit: 1, scratch: true}
  rough_curvature: {type: real, unit: 1/m, scratch: true}
  curvature: {type: real, unit: 1/m, scratch: true}
  curvature_slope: {type: vector, unit: 1/m2, scratch: true}
  exposed: {type: real, unit: 1, scratch: true}
  at_line: {type: real, unit: 1, scratch: true}
  tension: {type: real, unit: Pa, scratch: true}
  curvature_weight: {type: real, unit: 1, scratch: true}
  capillary_suction: {type: real, unit: Pa, scratch: true}
  support_cover: {type: real, unit: 1, scratch: true}
from: [fluid, wall, body]
functions:
  is_free(): second < 0
  side(): "i.fluid_number == first ? 1 : -1"
  volume(): "j.mass / (j.is_gas ? j.density : j.rest_density)"
  own_density(): "i.is_gas ? i.density : i.rest_density"
  # 0 inside, where the slope of the kernel sum is only disorder.
  exposure(): "is_free() ? 1 - smoothstep(0.9, 0.98, i.support_cover) : 1"
passes:
  # The normal and the place of the surface, from the share of the open space that the particle's own fluid fills.
  - before: |
      i.own_sum += i.mass / own_density() * kernel(0)
      i.capillary_suction max= 2 * coefficient / spacing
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
      i.other_slope = is_free() ? -i.own_slope - i.rest_slope : i.other_slope
      let open = is_free() ? max(1 - i.rest_sum, i.own_sum) : i.own_sum + i.other_sum
      let share = i.own_sum / open
      i.other_sum = open - i.own_sum
      # A wall cuts the kernel short, and the moments make up for that.
      let moments = 1.001 * identity - i.rest_moments + outer(i.rest_slope, i.rest_offset) / open
      let slope = inverse(moments) * (i.own_slope - share * (i.own_slope + i.other_slope))
      i.normal = -side() * normalize(slope)
      # Across a surface the share is nearly a logistic curve, whose slope tells its width.
      let bounded = clamp(share, 0.02, 0.98)
      i.depth = side() * clamp(log(bounded / (1 - bounded)) * bounded * (1 - bounded) / max(length(slope), 0.02 / h), -h, 1.5 * h)
      i.nearness = exposure() * (h * length(slope))^2
      i.exposed = max(smoothstep(0, 0.1, i.nearness), share < 0.5)
      i.at_line = i.exposed * smoothstep(0, 0.1, i.solid_sum)
      let least = 0.6 - 0.7 * i.solid_sum * max(side() * cos(contact_angle), 0)
      i.tension = 10 * coefficient / spacing * max(least - share, 0)
  # The curvature: how fast the normal turns between the points of the surface that the particles stand for.
  - from: [fluid]
    pair: |
      let weight = -volume() * kernel_slope(distance) * j.nearness * max(dot(i.normal, j.normal) + 0.2, 0)
      let apart = r + i.depth * i.normal - j.depth * j.normal
      i.turning += weight * dot(i.normal - j.normal, apart)
      i.extent += weight * dot(apart, apart)
    after: |
      let bend = clamp(i.turning / (i.extent + 1e-4), -0.7 / spacing, 0.7 / spacing)
      # At a wall, a surface that arrives at the wrong angle has a kink. Its curvature is spread over the kernel.
      let outward = -normalize(i.solid_slope)
      let cosine = clamp(dot(i.normal, outward), -1, 1)
      let sine = max(sqrt(1 - cosine^2), 0.3)
      let way = clamp((i.solid_gap / max(i.solid_sum, 1e-9) + i.depth * cosine) / sine, 0, radius)
      # A lone particle has no surface.
      let company = smoothstep(0.05, 0.15, i.own_sum - i.mass / own_density() * kernel(0))
      let kink = company * (acos(cosine) + bend * way - contact_angle)
      i.rough_curvature = (dimensions - 1) * bend - 2 * length(i.solid_slope) * max(sine, sin(contact_angle)) * kink
  - from: [fluid]
    before: |
      i.curvature_weight += i.mass / own_density() * kernel(0) * i.nearness
      i.curvature += i.mass / own_density() * kernel(0) * i.nearness * i.rough_curvature
    pair: |
      i.curvature_weight += volume() * w * j.nearness
      i.curvature += volume() * w * j.nearness * j.rough_curvature
      let apart = r + i.depth * i.normal - j.depth * j.normal
      let weight = -volume() * kernel_slope(distance) * j.nearness * max(dot(i.normal, j.normal) + 0.2, 0)
      i.curvature_slope += weight * (i.rough_curvature - j.rough_curvature) * apart
      let line = max(i.at_line, j.at_line)
      let left = dot(i.velocity - j.velocity, r) - (1 - line) * dot(r, (i.fitted_strain_rate + j.fitted_strain_rate) * r) / 2
      let viscosity = 0.25 * max(i.exposed, j.exposed) * sqrt(coefficient * spacing / densities)
      i.acceleration += 2 * (dimensions + 2) * viscosity * volume() * 2 * j.rest_density / (i.rest_density + j.rest_density) * left / (r2 + 0.01 * h^2) * grad_w
      i.acceleration += (j.fluid_number == i.fluid_number) * (i.tension + j.tension) * volume() * grad_w / densities
    after: |
      i.curvature = i.curvature / (i.curvature_weight + 1e-6)
      let along = (dimensions - 1) * i.curvature_slope / (i.extent + 1e-4)
      let push = 2 * i.curvature * i.other_slope + i.other_sum * (along - dot(along, i.normal) * i.normal)
      i.acceleration -= side() * coefficient * exposure() * push * i.rest_density / (own_density() * densities)
  - from: [wall, body]
    pair: |
      let viscosity = 0.25 * i.at_line * sqrt(coefficient * spacing / densities)
      i.acceleration += 2 * viscosity * volume() * kernel_slope(distance) * (i.velocity - j.velocity)
step: |
  i.surface_pressure = is_free() ? coefficient * i.curvature : i.surface_pressure
time_step: sqrt(densities * h^3 / (4 * pi * coefficient))
