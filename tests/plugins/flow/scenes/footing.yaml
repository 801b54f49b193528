# A strip footing, 2 m wide, is pressed into weightless clay.
version: 1
dimensions: 2
spacing: 0.2
end_time: 1.5

groups:
  clay:
    kind: soil
    density: 1800
    youngs_modulus: 1e7
    poisson_ratio: 0.4
    friction_angle: 0
    cohesion: 2e4
    fill: [box: {min: [-5, -3], max: [5, 0]}]
  pit:
    kind: wall
    fill: [box: {min: [-5.6, -3.6], max: [5.6, 0.6]}]
    cut: [box: {min: [-5, -3], max: [5, 1]}]
  footing:
    kind: wall
    fill: [box: {min: [-1, 0], max: [1, 1]}]
    motion: {translation: [0, -0.1 * t]}

stages:
  - force: {name: footing, of: footing, every: 0.02}
  - totals: {of: clay, fields: velocity, every: 0.02}
