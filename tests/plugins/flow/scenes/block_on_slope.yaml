# A rubber block on a slope of 0.3 radians, which needs a friction of 0.31 to stay.
version: 1
parameters: {friction: 0.8}
dimensions: 2
spacing: 0.01
gravity: [9.81 * sin(0.3), -9.81 * cos(0.3)]
end_time: 0.3

groups:
  block:
    kind: elastic
    density: 1100
    youngs_modulus: 5e6
    poisson_ratio: 0.3
    friction: friction
    fill: [box: {min: [0, 0], max: [0.12, 0.04]}]
  slope: {kind: wall, fill: [box: {min: [-0.1, -0.03], max: [0.4, 0]}]}

stages:
  - totals: {of: block, every: 0.1}
