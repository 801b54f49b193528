name: summation
doc: The density from the number of neighbours, which also holds between two fluids (Hu and Adams 2006).
before: |
  i.density = i.mass * kernel(0)
pair: |
  i.density += i.rest_density * j.mass / j.rest_density * w
after: |
  # At a free surface neighbours are missing, and the suction would crush the outer layers.
  i.density = max(i.density, density_of(-background_pressure))
