name: elastic_state
doc: What follows from an elastic solid's deformation, for outputs, for its neighbours and for the next sub-steps.
neighbors: frozen
radius: 1.7 * i.own_spacing
fields:
  fineness: {type: real, unit: 1/m2, scratch: true, doc: 'One over the square of the spacing, as the bonds feel it.'}
  vibration_rate: {type: real, unit: 1/s, scratch: true, doc: One over the longest stable sub-step.}
  volume_ratio: {type: real, unit: 1, scratch: true}
  rest_normal: {type: vector, unit: 1, scratch: true}
  rest_depth: {type: real, unit: m, scratch: true}
  screen: {type: vector, unit: 1, scratch: true}
  mean_velocity: {type: vector, unit: m/s, scratch: true}
  last_velocity: {type: vector, unit: m/s, scratch: true}
  end_velocity: {type: vector, unit: m/s, scratch: true}
  velocity_remainder: {type: vector, unit: m/s, scratch: true}
  last_displacement: {type: vector, unit: m, scratch: true}
  last_remainder: {type: vector, unit: m, scratch: true}
  last_load: {type: vector, unit: m/s2, scratch: true}
  drive: {type: vector, unit: m/s2, scratch: true}
  lagged_acceleration: {type: vector, unit: m/s2, scratch: true}
  clamp_surplus: {type: vector, unit: m/s2, scratch: true}
start:
  before: |
    i.rest_normal = i.wall_normal
    i.rest_depth = i.wall_depth
    i.velocity = i.is_held ? carried_velocity() : i.velocity
    i.mean_velocity = i.velocity
  pair: i.fineness += bond(distance0) * (trace(i.inverse_moments) + (1 + 1.5 * j.is_held) * trace(j.inverse_moments)) / (2 * dimensions^2)
before: |
  let slope = i.displacement_slope
  let strain = elastic_strain()
  let stress = kirchhoff(strain, i.strain_across)
  let stress_across = kirchhoff_across(strain, i.strain_across)
  i.volume_ratio = 1 + swelling(slope)
  let volume = max(i.volume_ratio, 1e-3)
  i.stress = stress / volume
  i.stress_across = stress_across / volume
  i.von_mises = von_mises_of(stress, stress_across) / volume
  i.strain = strain_of(transpose(slope))
  # Nanson's formula turns the face.
  let back = inverse(identity + slope)
  let normal = transpose(back) * i.rest_normal
  i.wall_normal = normalize(normal)
  i.wall_depth = i.rest_depth / max(length(normal), 0.2)
  i.screen = (i.half_thickness > 0) * i.wall_normal
  # Sound crosses a flattened cell sooner, and a stress stiffens it.
  let modulus = i.lame_modulus + 3 * i.shear_modulus
  let stiffening = i.is_neo_hookean ? 1 : (1 + 2 * max(eigenvalues(strain).x, 0))^2
  let stiffness = max(modulus * eigenvalues(back * transpose(back)).x * stiffening, modulus) + sqrt(trace(stress * stress))
  i.vibration_rate = sqrt(stiffness / i.rest_density * i.fineness) / 0.7
