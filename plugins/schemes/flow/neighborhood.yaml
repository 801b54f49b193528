name: neighborhood
doc: How much of a particle's support is filled, and how evenly.
fields:
  cover: {type: real, scratch: true, doc: '1 deep in the fluid and at walls, and 0.65 in the outer layer of a flat surface.'}
  fluid_cover: {type: real, scratch: true, doc: The same without solids.}
  crowding: {type: vector, unit: 1/m, scratch: true, doc: The slope of the concentration.}
  concentration: {type: real, scratch: true}
  repulsion: {type: vector, scratch: true}
parameters:
  reach: {default: 2.5}
before: |
  i.concentration += i.mass / i.rest_density * kernel(0)
pair: |
  i.concentration += j.mass / j.rest_density * w
  let slope = j.mass / j.rest_density * kernel_slope(distance)
  i.cover -= slope * r2 / dimensions
  i.fluid_cover -= j.is_fluid * slope * r2 / dimensions
  i.crowding += slope * r
  i.repulsion += j.mass / j.rest_density / spacing^dimensions * max(1 - distance / (reach * spacing), 0)^3 * r / max(distance, 1e-3 * spacing)
