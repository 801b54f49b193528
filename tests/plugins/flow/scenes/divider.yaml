# A stiff plate, thinner than the fluid's spacing, stands between two levels of water.
version: 1
parameters: {thickness: 0.008, left: 0.15, right: 0.08}
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 0.5

groups:
  high: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.15, left]}]}
  low: {kind: fluid, density: 1000, fill: [box: {min: [0.15 + thickness, 0], max: [0.3, right]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.3, 0.2]}]}
  plate:
    kind: elastic
    density: 8000
    youngs_modulus: 2e8
    poisson_ratio: 0.3
    damping: 200
    spacing: thickness / 4
    fill: [box: {min: [0.15, -0.006], max: [0.15 + thickness, 0.186]}]
    clamp: [box: {min: [0, -1], max: [1, 0]}, box: {min: [0, 0.18], max: [1, 1]}]

stages:
  - force: {name: load, of: plate, every: 0.005}
  - force: {name: clamp, of: plate, clamp: true, every: 0.005}
  - totals: {name: high, of: high, fields: velocity, every: 0.05}
  - totals: {name: low, of: low, every: 0.05}
