# Three rocks fall on soil that lies between two maps, and on a rubber mat.
version: 1
dimensions: 2
spacing: 0.05
gravity: [0, -9.81]
end_time: 1.2

groups:
  bedrock: {kind: wall, fill: [terrain: {file: bedrock.asc}]}
  ground:
    kind: soil
    density: 1800
    youngs_modulus: 3e6
    poisson_ratio: 0.3
    friction_angle: 30
    cohesion: 2000
    fill: [terrain: {file: surface.asc}]
  mat:
    kind: elastic
    density: 1100
    youngs_modulus: 1e6
    poisson_ratio: 0.4
    damping: 10
    fill: [box: {min: [1.8, 1], max: [2.4, 1.2]}]
  rocks:
    kind: body
    density: 2600
    fill: [box: {min: [-0.125, -0.1], max: [0.125, 0.1]}]
    places: [[0.81, 1.13], [1.33, 1.17, 0.2], [2.1, 1.33]]

stages:
  - force: {name: bedrock, of: bedrock, every: 0.005}
  - totals: {name: ground, of: ground, every: 0.1}
  - totals: {name: rocks, of: rocks, every: 0.1}
