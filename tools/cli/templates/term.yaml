name: my_plugin
doc: Viscous friction between neighbours (Morris et al. 1997), and the heat that it makes.
parameters:
  viscosity: {unit: m2/s, min: 0, doc: Kinematic viscosity.}
fields:
  heat: {type: real, unit: J/kg, rate: heating}
# For each neighbour j of each particle i. `r` points from j to i.
pair: |
  let slip = i.velocity - j.velocity
  let friction = 2 * viscosity * j.mass / j.density * dot(r, grad_w) / (r2 + 0.001 * h^2)
  i.acceleration += friction * slip
  i.heating -= friction * dot(slip, slip) / 2
time_step: 0.125 * h^2 / viscosity
