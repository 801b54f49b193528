name: surface_calming
doc: >-
  The curvature does not see what is finer than the kernel. There a cohesion draws back particles that stand out, and a
  viscosity damps what departs from a linear flow. A smooth surface feels neither.
fields:
  exposed: {type: real, unit: 1, scratch: true}
  at_line: {type: real, unit: 1, scratch: true, doc: 1 where the surface meets a solid.}
  cohesion: {type: real, unit: Pa, scratch: true}
before: |
  i.exposed = max(smoothstep(0, 0.1, i.nearness), i.own_share < 0.5)
  i.at_line = i.exposed * smoothstep(0, 0.1, i.solid_sum)
  # The outer layer of a flat surface has a share of 0.69, and the tip of a wedge less.
  let least = 0.6 - 0.7 * i.solid_sum * max(side() * cos(contact_angle), 0)
  i.cohesion = 10 * coefficient / spacing * max(least - i.own_share, 0)
pair: |
  i.acceleration += (j.fluid_number == i.fluid_number) * (i.cohesion + j.cohesion) * volume() * grad_w / densities
  # At a contact line no linear flow can be told, and all of the difference counts.
  let smooth = (1 - max(i.at_line, j.at_line)) * dot(r, (i.fitted_strain_rate + j.fitted_strain_rate) * r) / 2
  let viscosity = max(i.exposed, j.exposed) * calming_viscosity() * 2 * j.rest_density / (i.rest_density + j.rest_density)
  let left = dot(i.velocity - j.velocity, r) - smooth
  i.acceleration += 2 * (dimensions + 2) * viscosity * volume() * left / (r2 + 0.01 * h^2) * grad_w
