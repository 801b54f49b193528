name: no_slip
doc: The velocity that a wall shows to viscosity, the fluid's mirrored about its own (Adami et al. 2012).
fields:
  no_slip_weight: {type: real, scratch: true}
pair: |
  i.no_slip_weight += w
  i.no_slip_velocity += j.velocity * w
after: |
  i.no_slip_velocity = i.no_slip_weight > 0 ? 2 * i.velocity - i.no_slip_velocity / i.no_slip_weight : i.velocity
