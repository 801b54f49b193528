name: continuity
doc: The change of density that stores the work of the pressure force. A gas has its present volume, and a liquid that at rest.
pair: |
  # A wall that slides in place comes no nearer.
  let closing = dot(i.velocity - (j.is_fluid || j._moves) * j.velocity, grad_w)
  # Spray would rebound from a wall that answered in full.
  let share = j.is_fluid ? yielding() : 1 + i.wall_answer
  i.density_rate += i.density^2 / own_density() * neighbor_volume() * share * closing
after: |
  # Along a wall, the flow spreads as it does in the fluid.
  let normal = normalize(i.solid_kernel_slope)
  i.density_rate -= trust() * i.density * i.solid_kernel_sum * (trace(i.velocity_slope) - dot(normal, i.velocity_slope * normal))
