# Under flow, viscous water runs up a beach, past a log that floats in it.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.06

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.6, 0.16]}
    initial: {velocity: [x, 0]}
  log:
    kind: body
    density: 500
    fill:
      - sphere: {center: [0.153, 0.161], radius: 0.05}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [0.6, 0.24]}
      - polygon: {points: [[0.21, 0], [0.6, 0], [0.6, 0.23]]}

stages:
  - flow
  - viscosity: {kinematic: 0.001}
  - totals: {name: log, of: log, every: 0.02}
  - totals: {name: water, of: water, every: 0.02}

test:
  expect:
    - abs(log.mass / (500 * pi * 0.05^2) - 1) < 0.01
    - water.min_y > 0
