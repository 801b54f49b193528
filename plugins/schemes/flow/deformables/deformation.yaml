name: deformation
doc: >-
  The displacement's gradient on the shape at rest, by least squares over the pairs of the start. It is exact for any linear
  displacement, so a rotation strains nothing. The pairs are few, which keeps a plate's bending right at its faces.
neighbors: frozen
radius: 1.7 * i.own_spacing
fields:
  displacement_slope: {type: matrix, unit: 1, scratch: true}
  inverse_moments: {type: matrix, unit: 1/m2, scratch: true}
  displacement_remainder: {type: vector, unit: m, scratch: true}
start:
  pair: i.inverse_moments += bond(distance0) * outer(r0, r0)
  after: i.inverse_moments = pseudo_inverse(i.inverse_moments)
pair: i.displacement_slope += bond(distance0) * outer(relative_displacement(), r0)
after: i.displacement_slope = i.displacement_slope * i.inverse_moments
