name: continuity
doc: >-
  The change of density that stores the work of the pressure force. Both use volumes at rest, so fluid that starts evenly
  spaced is in hydrostatic balance, and two fluids may meet.
fields:
  closing_rate: {type: real, unit: 1/s, scratch: true}
pair: |
  let closing = j.is_fluid ? dot(i.velocity - j.velocity, grad_w) : dot(i.velocity - j._moves * j.velocity, grad_w) + j.closing_rate * w
  i.density_rate += i.density^2 / i.rest_density * j.mass / j.rest_density * closing
