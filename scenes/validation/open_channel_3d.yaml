# Water flows through a channel with no friction, until it has been renewed three times. Nothing should disturb it.
version: 1
parameters: {dp: 0.02, depth: 0.2, width: 0.2, length: 1, speed: 0.5}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 3 * length / speed

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [length, width, depth]}
    initial: {velocity: [speed, 0, 0]}
  channel:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [length, width, 1.5 * depth]}

stages:
  - flow
  - inlet:
      from: [0, 0, 0]
      to: [0, width, 1.5 * depth]
      direction: [1, 0, 0]
      velocity: [speed, 0, 0]
      level: depth
      every: 0.05
  - outlet: {from: [length, 0, 0], to: [length, width, 1.5 * depth], direction: [1, 0, 0], level: depth, every: 0.05}
  - totals: {name: water, every: 0.05}
  - gauge: {name: level, at: [3 * dp, width / 2, 0], to: [length - 3 * dp, width / 2, 0], count: 7, every: 0.05}
