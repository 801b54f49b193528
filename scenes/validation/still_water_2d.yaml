# Water rests for ten seconds in a plain tank. The wall at x = 0 is a group of its own,
# so that the force on the rest is that on the other end, and on the floor.
version: 1
parameters: {dp: 0.02, length: 1, depth: 0.5}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 10
plugins: [fastest.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [length, depth]}
  end_wall:
    kind: wall
    fill:
      - box: {min: [-3 * dp, -3 * dp], max: [0, 0.6]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [length, 0.6], open: [-x, +y]}

stages:
  - flow
  - probe:
      name: pressure
      at: [[0.2, 0.1], [0.2, 0], [length, 0.1]]
      labels: [water, floor, end]
      fields: pressure
      every: 0.02
  - gauge: {name: level, at: [0.2, 0], every: 0.02}
  - force: {name: end_wall, of: end_wall, every: 0.02}
  - force: {name: tank, of: tank, every: 0.02}
  - fastest: {every: 0.02}
