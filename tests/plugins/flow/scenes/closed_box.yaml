# A dam breaks in a closed box, and strikes the lid.
dimensions: 2
spacing: 0.03
gravity: [0, -9.81]
end_time: 8
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.45, 0.6]}]}
  box: {kind: wall, fill: [tank: {min: [0, 0], max: [1.2, 0.72], open: []}]}
stages:
  - totals: {name: water, every: 0.01}
