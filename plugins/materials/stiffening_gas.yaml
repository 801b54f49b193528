name: stiffening_gas
doc: >-
  The default for a gas beside a liquid. In the open it has the scheme's sound speed. That would be far too soft for a bubble,
  so its bulk modulus grows by 30 times its pressure, up to a quarter of the densest fluid's.
properties:
  greatest_density: {unit: kg/m3}
functions:
  pressure_unit(): i.rest_density * sound_speed^2 / 30
  # The strain at which the modulus stops growing.
  bounded(strain): clamp(strain, -acosh(i.greatest_density / i.rest_density / 4), acosh(i.greatest_density / i.rest_density / 4))
  stress_at(strain): sinh(bounded(strain)) + cosh(bounded(strain)) * (strain - bounded(strain))
  strain_at(stress, inner): inner + (stress - sinh(inner)) / cosh(inner)
  work_at(strain): cosh(bounded(strain)) - 1 + (sinh(bounded(strain)) + stress_at(strain)) / 2 * (strain - bounded(strain))
  pressure_of(density): pressure_unit() * stress_at(30 * (density / i.rest_density - 1))
  density_of(pressure): i.rest_density * max(1 + strain_at(pressure / pressure_unit(), bounded(asinh(pressure / pressure_unit()))) / 30, 0.01)
  # Nearly all of the work is done close to the present density.
  energy_of(density): (sound_speed / 30 * i.rest_density / max(density, 0))^2 * work_at(30 * (density / i.rest_density - 1))
