name: elastic_energy
doc: The energy whose gradient elastic_force.yaml takes.
neighbors: frozen
radius: 1.7 * i.own_spacing
fields:
  strain_energy: {type: real, unit: J/kg, scratch: true}
before: i.strain_energy += grip() * stored_energy(elastic_strain(), i.strain_across) / i.rest_density
pair: |
  let unexplained = relative_displacement() - i.displacement_slope * r0
  i.strain_energy += grip() * hourglass_stiffness() / (2 * i.rest_density) * bond(distance0) * dot(unexplained, unexplained)
