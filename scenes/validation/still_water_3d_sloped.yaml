# Water rests for ten seconds against a beach of 1:3.
version: 1
parameters: {dp: 0.02, depth: 0.5, toe: 0.4, width: 0.2}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 10
plugins: [fastest.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [toe + 1.8, width, depth]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [toe + 1.8, width, 0.6]}
      - polygon: {points: [[toe, 0, 0], [toe + 1.8, 0, 0], [toe + 1.8, 0, 0.6]], extrude: [0, width, 0]}

stages:
  - flow
  - probe:
      name: pressure
      at: [[0.2, 0.1, 0.1], [0.2, 0.1, 0], [toe + 0.3, 0.1, 0.1]]
      labels: [water, floor, end]
      fields: pressure
      every: 0.02
  - gauge: {name: level, at: [0.2, 0.1, 0], every: 0.02}
  - gauge: {name: shore, at: [toe, 0.1, 0], direction: [3, 0, 1], length: 0.6 * sqrt(10), every: 0.02}
  - force: {name: tank, of: tank, every: 0.02}
  - fastest: {every: 0.02}
