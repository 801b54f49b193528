name: viscous_gain
doc: The factor that makes viscosity exact for a parabola, however the particles lie. It is within a few percent of 1.
fields:
  viscous_gain: {type: real, unit: 1, scratch: true}
  viscous_cover: {type: real, unit: 1, scratch: true}
pair: |
  let slope = kernel_slope(min(distance / viscous_width, radius)) / viscous_width^(dimensions + 2)
  i.viscous_cover -= neighbor_volume() * slope * r2 / dimensions
after: |
  i.viscous_gain = 1 / clamp(i.viscous_cover, 0.97, 1.03)
