name: momentum
doc: Gravity, and the pressure force in the symmetric form, which conserves momentum.
before: |
  i.acceleration += gravity
pair: |
  i.acceleration -= j.mass * (i.pressure + j.pressure) / (i.density * j.density) * grad_w
