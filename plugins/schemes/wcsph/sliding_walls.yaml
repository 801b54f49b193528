name: sliding_walls
doc: A dynamic wall that slides in place comes no nearer to the fluid, so its own velocity must not compress it.
pair: |
  i.density_rate -= i._moves ? 0 : i.density * j.mass / j.density * dot(i.velocity, grad_w)
