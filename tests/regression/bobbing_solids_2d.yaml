# A paddle that follows a table pushes water under a spinning plank, while a stone slides into a corner.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.1

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.5, 0.16]}
  plank:
    kind: body
    density: 300
    fill:
      - box: {min: [0.1, 0.14], max: [0.26, 0.2]}
    initial: {angular_velocity: 1}
  stone:
    kind: body
    density: 2500
    fill:
      - box: {min: [0.42, 0], max: [0.5, 0.06]}
    initial: {velocity: [0.2, 0]}
  paddle:
    kind: wall
    fill:
      - box: {min: [-0.06, 0], max: [0, 0.24]}
    motion: {file: paddle.csv}
  tank:
    kind: wall
    fill:
      - tank: {min: [-0.06, 0], max: [0.5, 0.24], open: [-x, +y]}

stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.1}
  - totals: {name: plank, of: plank, every: 0.02}
  - totals: {name: stone, of: stone, every: 0.02}
  - force: {name: push, of: paddle, every: 0.02}

test:
  expect:
    - push.force_x < 0
    - stone.center_x < 0.462
