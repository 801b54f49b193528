name: equation_of_state
doc: The pressure that the group's material has at its density.
before: |
  i.pressure = background_pressure + pressure_of(i.density)
