name: summed_gravity
doc: Gravity, with the error that the sum for the pressure's slope has. Liquids that differ in a full vessel need it to rest.
fields:
  summed_gravity: {type: vector, unit: m/s2, scratch: true}
pair: |
  i.summed_gravity -= neighbor_volume() * dot(gravity, r) * grad_w
