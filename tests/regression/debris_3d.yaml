# Water on a terrain meets three blocks of one group, and a float on a slider and a spring.
version: 1
dimensions: 3
spacing: 0.025
gravity: [0, 0, -9.81]
end_time: 0.05

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0.05, 0.05, 0], max: [0.35, 0.25, 0.125]}]}
  ground: {kind: wall, fill: [terrain: {file: ground.asc}]}
  rim: {kind: wall, fill: [tank: {min: [0.05, 0.05, 0], max: [0.35, 0.25, 0.175]}], cut: [terrain: {file: ground.asc}]}
  blocks:
    kind: body
    density: 700
    fill: [box: {min: [-0.0375, -0.025, -0.025], max: [0.0375, 0.025, 0.025]}]
    places: [[0.1, 0.1, 0.1, 0, 0, 0.4], [0.11, 0.11, 0.153, 0, 0, 1.2], [0.2, 0.19, 0.11, 0.3, 0.2, 0]]
  float: {kind: body, density: 500, fill: [box: {min: [0.25, 0.075, 0.1], max: [0.325, 0.15, 0.15]}]}

stages:
  - viscosity: {kinematic: 1e-6, roughness: 0.002}
  - slider: {of: float, axis: [0.2, 0, 1], damping: 1}
  - spring: {of: float, anchor: [0.3, 0.1, 0.4], stiffness: 50, length: 0.25}
  - poses: {of: blocks}

test:
  expect:
    - abs(spring.tension - 50 * (spring.length - 0.25)) < 1e-4
