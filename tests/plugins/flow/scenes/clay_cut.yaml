# A vertical cut in clay, at a quarter of the height at which it would fail.
version: 1
parameters: {modulus: 2e7, heaviness: 1800}
dimensions: 2
spacing: 0.1
gravity: [0, -9.81]
end_time: 2

groups:
  clay:
    kind: soil
    density: heaviness
    youngs_modulus: modulus
    poisson_ratio: 0.35
    friction_angle: 0
    cohesion: 2e4
    fill: [box: {min: [0, 0], max: [2, 1]}]
  rock:
    kind: wall
    fill: [box: {min: [-0.3, -0.3], max: [3, 1.3]}]
    cut: [box: {min: [0, 0], max: [4, 2]}]

stages:
  - totals: {of: clay, fields: displacement, every: 0.5}
