# A bed of sand bears water and a block of concrete.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.6, 0.4]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.6, 0.5]}]}
  block: {kind: body, density: 2400, fill: [box: {min: [0.22, 0.2], max: [0.38, 0.28]}]}
  sand:
    kind: soil
    density: 1800
    youngs_modulus: 2e6
    poisson_ratio: 0.3
    friction_angle: 33
    fill: [box: {min: [0, 0], max: [0.6, 0.2]}]

stages:
  - force: {name: tank, of: tank, every: 0.005}
  - totals: {name: block, of: block, every: 0.1}
  - totals: {name: water, of: water, every: 0.1}
  - probe: {name: deep, at: [0.08, 0.1], groups: sand, fields: stress, every: 0.005}
