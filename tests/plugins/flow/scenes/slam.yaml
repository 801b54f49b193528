# A light slab hits still water at 5 m/s.
parameters: {density: 100, thickness: 0.12}
dimensions: 2
spacing: 0.04
gravity: [0, -9.81]
end_time: 0.05
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1.2, 0.48]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1.2, 1.2]}]}
  slab: {kind: body, density: density, fill: [box: {min: [0.4, 0.6], max: [0.8, 0.6 + thickness]}], initial: {velocity: [0, -5]}}
stages:
  - totals: {name: slab, of: slab, every: step}
  - totals: {name: water, of: water, every: step}
