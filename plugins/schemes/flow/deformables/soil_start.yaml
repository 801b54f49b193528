name: soil_start
doc: >-
  The stress of a soil's own weight, as in an endless slope with the incline of the surface above it. Along the slope it
  goes from Jaky's 1 - sin(phi) on level ground to Rankine's limit at the angle of friction.
radius: 2.6 * spacing
fields:
  overburden: {type: real, unit: Pa, scratch: true, doc: The weight of the soil above.}
  surcharge: {type: real, unit: Pa, scratch: true, doc: The weight of the fluid above.}
  overburden_slope: {type: vector, unit: Pa/m, scratch: true}
  overburden_moments: {type: matrix, unit: 1, scratch: true}
start:
  before: |
    i.wall_depth = min(i.wall_depth, spacing / 2)
    i.rest_depth = i.wall_depth
  pair: |
    let slope = j.mass / j.rest_density * soil_slope(distance)
    i.overburden_slope += slope * (j.overburden - i.overburden) * r
    i.overburden_moments -= slope * outer(r, r)
  after: |
    let down = normalize(gravity)
    let slope = pseudo_inverse(i.overburden_moments) * i.overburden_slope / max(i.rest_density * length(gravity), 1e-20)
    let uphill = slope - dot(slope, down) * down
    let limit = i.friction_sine / sqrt(1 - i.friction_sine^2)
    let incline = min(length(uphill), limit)
    let normal = -normalize(down + incline * normalize(uphill))
    let traction = -i.overburden * dot(down, normal) * down
    let bearing = dot(traction, normal)
    let lateral = mix(1 - i.friction_sine, 1 + 2 * limit^2, (incline / max(limit, 1e-6))^2) * bearing
    let shear = traction - bearing * normal
    i.stress += (lateral - i.surcharge) * identity + (bearing - lateral) * outer(normal, normal) + outer(shear, normal) + outer(normal, shear)
    i.stress_across += dimensions == 2 ? (lateral + (incline / max(limit, 1e-6))^2 * (bearing - lateral) / 2) - i.surcharge : 0
    i.felt_stress = i.stress
    i.von_mises = von_mises_of(i.stress, i.stress_across)
