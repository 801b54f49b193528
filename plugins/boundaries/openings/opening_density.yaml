name: opening_density
doc: The density that the fluid has at the pressure beyond an opening.
step: |
  i.density = density_of(i.pressure - background_pressure)
