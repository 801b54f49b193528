name: outline
doc: The area of a group's surface against the groups in `from`, or in 2-D its length, and the group's volume.
fields:
  outward: {type: vector, unit: 1/m, scratch: true}
pair: i.outward += j.mass / j.density * grad_w
globals:
  # From the surface inwards, the slope of the others' kernel sum adds up to 1/2.
  area: sum(2 * i.mass / i.density * length(i.outward))
  volume: sum(i.mass / i.density)
