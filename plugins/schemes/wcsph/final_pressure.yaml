name: final_pressure
doc: The equation of state once more, for the corrected density, so that the two agree in the output.
step: |
  let pressure = pressure_of(i.density)
  i.pressure = background_pressure + (i.is_fluid ? pressure : max(pressure, 0))
