name: continuity
doc: >-
  The change of density that stores the work of the pressure force. Both use volumes at rest, so fluid that starts evenly
  spaced is in hydrostatic balance, and two fluids may meet.
pair: |
  # A wall that slides in place comes no nearer.
  let closing = dot(i.velocity - (j.is_fluid || j._moves) * j.velocity, grad_w)
  i.density_rate += i.density^2 / i.rest_density * j.mass / j.rest_density * yielding() * closing
