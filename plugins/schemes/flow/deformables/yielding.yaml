name: yielding
doc: Von Mises plasticity with linear hardening, at finite strains, by a radial return (Simo 1988). Plastic flow keeps the volume.
fields:
  plastic_strain: {type: real, unit: 1, doc: 'The equivalent plastic strain, summed over time.'}
  plastic_metric: {type: matrix, unit: 1, doc: 'The inverse of the plastic right Cauchy-Green tensor, less 1.'}
  strain_relief: {type: matrix, unit: 1, scratch: true, doc: The elastic strain less the whole.}
  strain_across: {type: real, unit: 1, scratch: true}
  plastic_across: {type: real, unit: 1, doc: 'In 2-D, the elastic strain normal to the plane.'}
  softening: {type: real, unit: 1, scratch: true}
before: |
  let deformation = identity + i.displacement_slope
  let whole = strain_of(i.displacement_slope)
  let trial = whole + deformation * i.plastic_metric * transpose(deformation) / 2
  let across = dimensions == 2 ? i.plastic_across : 0
  let stress = von_mises_of(kirchhoff(trial, across), kirchhoff_across(trial, across))
  let flow = max(stress - i.yield_stress - i.hardening * i.plastic_strain, 0) / (3 * i.shear_modulus + i.hardening)
  let kept = 1 - 3 * i.shear_modulus * flow / max(stress, i.yield_stress)
  let mean = mean_part(trial, across)
  let returned = kept * deviator(trial, across) + mean * identity
  let returned_across = dimensions == 2 ? kept * deviator_across(trial, across) + mean : 0
  # One step of Newton's method gives the elastic strain all of the change of volume.
  let lack = (swelling(2 * whole) - squared_swelling(returned, returned_across)) / (6 * (1 + 2 * mean)^2)
  let strain = flow > 0 ? returned + lack * identity : trial
  i.plastic_metric += 2 * inverse(deformation) * (strain - trial) * transpose(inverse(deformation))
  i.plastic_across = dimensions == 2 && flow > 0 ? returned_across + lack : across
  i.plastic_strain += flow
  i.strain_relief = strain - whole
  i.strain_across = i.plastic_across
  # The hourglass energy takes the secant modulus, or it would resist plastic flow.
  i.softening = i.shear_modulus * i.plastic_strain / (i.yield_stress + i.hardening * i.plastic_strain)
