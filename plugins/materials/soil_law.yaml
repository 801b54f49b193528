name: soil_law
doc: The strength of a soil. Stresses are positive in tension, and pressures in compression.
functions:
  # A third of the angle whose sine this is, is Lode's: 30 degrees in a triaxial compression, and 0 in a simple shear.
  "lode_sine(stress, across)": >-
    clamp(-sqrt(6.75) * determinant(deviator(stress, across) / sqrt(shear_squared(stress, across) + 1e-12)) *
    (dimensions == 2 ? deviator_across(stress, across) / sqrt(shear_squared(stress, across) + 1e-12) : 1), -1, 1)
  # Drucker and Prager's cone is sqrt(J2) = width (p sin(phi) + c cos(phi)). With this width it meets Mohr and Coulomb's
  # pyramid at the given Lode angle.
  cone_width(lode): 1 / (cos(lode) - sin(lode) * i.friction_sine / sqrt(3))
  strength(pressure): max(pressure * i.friction_sine + i.cohesion * sqrt(1 - i.friction_sine^2), 0)
  # The tension that cohesion bears. It fades as a crack opens.
  least_pressure(opening): -i.cohesion * min(sqrt(1 - i.friction_sine^2) / max(i.friction_sine, 1e-6), 1) * (1 - smoothstep(0, 0.1, opening))
  bulk_modulus(): i.lame_modulus + 2 / 3 * i.shear_modulus
  wave_speed(): sqrt((i.lame_modulus + 2 * i.shear_modulus) / i.rest_density)
  # W'(d) / d of Wendland's C2 kernel, with a support of 2.6 spacings.
  soil_slope(d): "-(dimensions == 2 ? 140 : 210) / (pi * (2.6 * spacing)^(dimensions + 2)) * max(1 - d / (2.6 * spacing), 0)^3"
  # Stress holds a soil off a wall. Contact only stops a grain that has come halfway in.
  cell_along(direction): direction / 2
