# Water and the air above it enter a covered flume, and carry a log along. The level at the inlet rises after a second.
version: 1
parameters: {dp: 0.02, length: 2.4, depth: 0.24, height: 0.56, speed: 0.4}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 3

groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [length, depth]}]
    initial: {velocity: [speed, 0]}
  air:
    kind: fluid
    density: 1.2
    fill: [box: {min: [0, depth], max: [length, height]}]
    initial: {velocity: [speed, 0]}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [length, height], open: []}]}
  log:
    kind: body
    density: 500
    fill: [sphere: {center: [0.4, depth], radius: 0.09}]
    initial: {velocity: [speed, 0]}

stages:
  - inlet:
      from: [0, 0]
      to: [0, height]
      direction: [1, 0]
      velocity: [speed, 0]
      level: depth + 0.06 * smoothstep(1, 1.5, t)
      every: 0.05
  - outlet: {from: [length, 0], to: [length, height], direction: [1, 0], level: depth, every: 0.05}
  - gauge: {name: level, at: [2, 0], every: 0.05}
  - section: {name: water_flow, from: [1.8, 0], to: [1.8, height], direction: [1, 0], every: 0.5}
  - section: {name: air_flow, from: [1.8, 0], to: [1.8, height], direction: [1, 0], groups: air, every: 0.5}
  - totals: {name: log, of: log, every: 0.05}
  - vtk: {every: 0.05}

test: {steps: 100}
