name: tait
doc: Tait's equation of state with the exponent 7 (Monaghan 1994). Pressures count from the background pressure.
functions:
  pressure_of(density): i.rest_density * sound_speed^2 / 7 * ((density / i.rest_density)^7 - 1)
  # Its inverse. The floor keeps a density for suctions that no density could give.
  density_of(pressure): i.rest_density * max(1 + 7 * pressure / (i.rest_density * sound_speed^2), 0.01)^(1 / 7)
  # The elastic energy per unit mass, in J/kg. A density of zero or less makes it infinite.
  energy_of(density): sound_speed^2 / 7 * ((density / i.rest_density)^6 / 6 + i.rest_density / max(density, 0) - 7 / 6)
