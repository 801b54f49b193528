name: elastic_force
doc: >-
  The exact gradient of the strain energy and of an hourglass energy, which is that of the displacements that a particle's
  gradient does not explain (Ganzenmüller 2015). So energy, momentum and angular momentum are kept.
neighbors: frozen
radius: 1.7 * i.own_spacing
fields:
  elastic_acceleration: {type: vector, unit: m/s2, scratch: true}
  bond_stress: {type: matrix, unit: Pa/m2, scratch: true}
  bond_stiffness: {type: real, unit: Pa/m2, scratch: true}
  strain_relief: {type: matrix, unit: 1, scratch: true}
  strain_across: {type: real, unit: 1, scratch: true}
  softening: {type: real, unit: 1, scratch: true}
before: |
  let piola = kirchhoff(elastic_strain(), i.strain_across) * transpose(inverse(identity + i.displacement_slope))
  i.bond_stiffness = grip() * hourglass_stiffness()
  i.bond_stress = (grip() * piola + i.contact_stress) * i.inverse_moments - i.bond_stiffness * i.displacement_slope
pair: |
  let pull = i.bond_stress * r0 + j.bond_stress * r0 + (i.bond_stiffness + j.bond_stiffness) * relative_displacement()
  i.elastic_acceleration -= bond(distance0) / i.rest_density * pull
