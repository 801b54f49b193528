name: equation_of_state
doc: Tait's equation with the exponent 7 (Monaghan 1994).
before: |
  let pressure = i.rest_density * sound_speed^2 / 7 * ((i.density / i.rest_density)^7 - 1)
  # A wall that pulled would hold on to the fluid that leaves it.
  i.pressure = background_pressure + (i.is_fluid ? pressure : max(pressure, 0))
