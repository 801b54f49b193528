name: wall_compression
doc: >-
  How fast the fluid closes in on a wall particle. The fluid that gives it its pressure takes that compression in the same
  shares, so the work of the wall's pressure is stored, and none is made.
fields:
  closing_weight: {type: real, scratch: true}
  closing_rate: {type: real, unit: 1/s, scratch: true}
pair: |
  let volume = j.mass / j.rest_density
  i.closing_weight += volume * w
  # A wall that slides in place comes no nearer.
  i.closing_rate += volume * dot(i._moves * i.velocity - j.velocity, grad_w)
after: |
  i.closing_rate = i.closing_rate / max(i.closing_weight, 1e-6)
