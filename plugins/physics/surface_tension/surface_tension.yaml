# surface_tension.cpp gives the files beside this one its parameters and functions.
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
  # These are no keys of the stage.
  first: {unit: 1, default: 0, doc: The number of the first fluid.}
  second: {unit: 1, default: -1, doc: 'That of the second, or -1.'}
  densities: {unit: kg/m3, default: 1, doc: The sum of theirs.}
fields:
  curvature: {type: real, unit: 1/m, scratch: true, doc: Above zero where the first fluid bulges.}
  curvature_weight: {type: real, unit: 1, scratch: true}
  curvature_slope: {type: vector, unit: 1/m2, scratch: true}
functions:
  is_free(): second < 0
  side(): "i.fluid_number == first ? 1 : -1"
  volume(): "j.mass / (j.is_gas ? j.density : j.rest_density)"
  own_volume(): "i.mass / (i.is_gas ? i.density : i.rest_density)"
  # 0 inside, where the slope of the kernel sum is only disorder. The scheme takes back the pressure's part by the same measure.
  exposure(): "is_free() ? 1 - smoothstep(0.9, 0.98, i.support_cover) : 1"
  # From the neighbour's point of the surface to the particle's own.
  apart(): r + i.depth * i.normal - j.depth * j.normal
  # The far side of a thin sheet has no weight.
  surface_weight(): -volume() * kernel_slope(distance) * j.nearness * max(dot(i.normal, j.normal) + 0.2, 0)
  # It damps a capillary wave of a few spacings within its period.
  calming_viscosity(): 0.25 * sqrt(coefficient * spacing / densities)
before: |
  i.capillary_suction max= 2 * coefficient / spacing
  i.curvature_weight += own_volume() * kernel(0) * i.nearness
  i.curvature += own_volume() * kernel(0) * i.nearness * i.rough_curvature
pair: |
  i.curvature_weight += volume() * w * j.nearness
  i.curvature += volume() * w * j.nearness * j.rough_curvature
  i.curvature_slope += surface_weight() * (i.rough_curvature - j.rough_curvature) * apart()
after: |
  i.curvature = i.curvature / (i.curvature_weight + 1e-6)
  # The jump varies along the surface. Without that part, a drop swings too slowly by half a spacing over its radius.
  let along = (dimensions - 1) * i.curvature_slope / (i.extent + 1e-4)
  let push = 2 * i.curvature * i.other_slope + i.other_sum * (along - dot(along, i.normal) * i.normal)
  i.acceleration -= side() * coefficient * exposure() * push * own_volume() * i.rest_density / (i.mass * densities)
step: |
  i.surface_pressure = is_free() ? coefficient * i.curvature : i.surface_pressure
time_step: sqrt(densities * h^3 / (4 * pi * coefficient))
