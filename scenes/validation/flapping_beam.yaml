# Turek and Hron's FSI2: a beam flaps in the wake of a cylinder.
version: 1
parameters: {dp: 0.005, duration: 14, height: 0.41, length: 2.5}
dimensions: 2
spacing: dp
end_time: duration

groups:
  fluid: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [length, height]}]}
  channel: {kind: wall, fill: [tank: {min: [0, 0], max: [length, height], open: []}]}
  cylinder: {kind: wall, fill: [sphere: {center: [0.2, 0.2], radius: 0.05}]}
  beam:
    kind: elastic
    density: 10000
    youngs_modulus: 1.4e6
    poisson_ratio: 0.4
    spacing: dp / 2
    fill: [box: {min: [0.23, 0.19], max: [0.6, 0.21]}]
    clamp: [sphere: {center: [0.2, 0.2], radius: 0.05}]

stages:
  - viscosity: {kinematic: 0.001}
  - inlet:
      from: [0, 0]
      to: [0, height]
      direction: [1, 0]
      velocity: ["6 * y * (height - y) / height^2 * (1 - cos(pi * min(t, 2) / 2)) / 2", 0]
  - outlet: {from: [length, 0], to: [length, height], direction: [1, 0], pressure: 0}
  - probe: {name: tip, at: [0.6, 0.2], follow: beam, fields: displacement, every: 0.005}
  - force: {name: beam, of: beam, every: 0.005}
  - force: {name: cylinder, of: cylinder, every: 0.005}
