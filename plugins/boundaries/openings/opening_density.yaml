name: opening_density
doc: The density that Tait's equation gives for the pressure beyond an opening.
step: |
  let squeeze = 7 * (i.pressure - background_pressure) / (i.rest_density * sound_speed^2)
  i.density = i.rest_density * max(1 + squeeze, 0.01)^(1 / 7)
