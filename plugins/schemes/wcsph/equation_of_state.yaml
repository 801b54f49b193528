name: equation_of_state
doc: The pressure that the group's material has at its density.
before: |
  let pressure = pressure_of(i.density)
  # A wall that pulled would hold on to the fluid that leaves it.
  i.pressure = background_pressure + (i.is_fluid ? pressure : max(pressure, 0))
