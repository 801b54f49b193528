name: neighborhood
doc: How much of a particle's support is filled, and how evenly.
fields:
  support_cover: {type: real, unit: 1, scratch: true, doc: '1 deep in the fluid and at walls, and 0.65 in the outer layer of a flat surface.'}
  fluid_cover: {type: real, unit: 1, scratch: true, doc: The same without solids.}
  kernel_sum: {type: real, unit: 1, scratch: true, doc: 'The sum of the kernel over the volumes at rest, which is near 1.'}
  crowding: {type: vector, unit: 1/m, scratch: true, doc: The slope of the kernel sum.}
  close_repulsion: {type: vector, unit: 1, scratch: true, doc: 'Away from close neighbours. Unlike the kernel''s slope, it parts a pair that nearly coincides.'}
  bedding: {type: real, unit: 1/s2, scratch: true, doc: Gravity times the slope of the solids' kernel sum.}
  shallowness: {type: real, unit: 1, scratch: true, doc: '1 where fluid lies on a solid less than two particles deep.'}
before: |
  i.kernel_sum += i.mass / own_density() * kernel(0)
pair: |
  let volume = neighbor_volume()
  let slope = volume * kernel_slope(distance)
  i.kernel_sum += volume * w
  i.support_cover -= slope * r2 / dimensions
  i.fluid_cover -= is_company() * slope * r2 / dimensions
  i.crowding += slope * r
  i.bedding += !j.is_fluid * slope * dot(r, gravity)
  i.close_repulsion += volume / spacing^dimensions * max(1 - distance / (2.5 * spacing), 0)^3 * r / max(distance, 1e-3 * spacing)
after: |
  i.shallowness = smoothstep(0, 0.2, h * i.bedding / max(length(gravity), 1e-9)) * (1 - smoothstep(0.3, 0.55, i.fluid_cover))
