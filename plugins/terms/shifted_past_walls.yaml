name: shifted_past_walls
doc: The density of a dynamic wall follows the fluid's shifts, as it does the rest of the fluid's motion.
pair: |
  i.density_rate -= i.density * j.mass / j.density * dot(j.shift, grad_w)
