name: elastic_law
doc: >-
  The stress of an elastic solid. A strain here is (b - 1) / 2, with b the left Cauchy-Green tensor, so that a small one keeps
  its digits. In 2-D, `across` is its part normal to the plane.
functions:
  # det(1 + m) - 1, without the 1.
  swelling(m): "trace(m) + (trace(m)^2 - trace(m * m)) / 2 + (dimensions == 3 ? determinant(m) : 0)"
  # The same for b, which is the square of the volume's ratio, less 1.
  "squared_swelling(strain, across)": swelling(2 * strain) * (1 + 2 * across) + 2 * across
  "log_volume(strain, across)": log1p(max(squared_swelling(strain, across), -0.999999)) / 2
  strain_of(slope): (slope + transpose(slope) + slope * transpose(slope)) / 2
  # Kirchhoff's stress, which is Cauchy's times the volume's ratio.
  "kirchhoff(strain, across)": >-
    i.is_neo_hookean ? 2 * i.shear_modulus * strain + i.lame_modulus * log_volume(strain, across) * identity :
    (identity + 2 * strain) * (2 * i.shear_modulus * strain + i.lame_modulus * (trace(strain) + across) * identity)
  "kirchhoff_across(strain, across)": >-
    dimensions == 3 ? 0 : i.is_neo_hookean ? 2 * i.shear_modulus * across + i.lame_modulus * log_volume(strain, across) :
    (1 + 2 * across) * (2 * i.shear_modulus * across + i.lame_modulus * (trace(strain) + across))
  # In J for a cubic metre at rest.
  "stored_energy(strain, across)": >-
    i.is_neo_hookean ?
    i.shear_modulus * (trace(strain) + across - log_volume(strain, across)) + i.lame_modulus / 2 * log_volume(strain, across)^2 :
    i.shear_modulus * (trace(strain * strain) + across^2) + i.lame_modulus / 2 * (trace(strain) + across)^2
  # Its length is how far a particle's cell reaches along a direction, over what it did at rest. It points to the place in
  # the cell at rest that reaches farthest.
  cell_along(direction): direction + transpose(i.displacement_slope) * direction
