name: continuity
doc: The change of density, in the form with volumes, which also holds between two fluids.
pair: |
  i.density_rate += i.density * j.mass / j.density * dot(i.velocity - j.velocity, grad_w)
