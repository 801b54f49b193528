name: transposed_stress
doc: |
  Continues the `pair` of viscosity.yaml with the stress of the transposed velocity gradient. The two cancel in each pair
  if the fluid turns as a whole.
pair: |
  let gradients = i.flow_gradient + (j.is_fluid ? j.flow_gradient : i.flow_gradient)
  i.acceleration += dynamic * j.mass / (i.density * j.density) * (transpose(gradients) * grad_w)
