name: pressure_force
doc: The pressure force in the symmetric form, which conserves momentum and energy. The atmosphere takes no part.
conserves: [momentum, angular_momentum]
pair: |
  let pressures = face_pressures(i.pressure - background_pressure, j.pressure - background_pressure)
  i.acceleration -= j.mass / (j.rest_density * i.rest_density) * pressures * grad_w
