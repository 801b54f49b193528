# A dyed river carries a log, and a finer box follows that.
version: 1
parameters: {dp: 0.02, depth: 0.2, length: 1.2, speed: 0.8, duration: 0.1}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration
plugins: [../../scenes/dye.yaml]

refine:
  - {box: {min: [0.4, 0.1], max: [0.64, 0.3]}, follow: log}

groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, 0], max: [length, depth]}]
    initial: {velocity: [speed, 0], dye: x / length}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [length, 1.5 * depth]}]}
  log:
    kind: body
    density: 500
    fill: [box: {min: [0.46, 0.17], max: [0.58, 0.23]}]
    initial: {velocity: [speed, 0], angular_velocity: 1}

stages:
  - dye: {diffusivity: 1e-3}
  - inlet: {from: [0, 0], to: [0, 1.5 * depth], direction: [1, 0], velocity: [speed, 0], level: depth}
  - outlet: {from: [length, 0], to: [length, 1.5 * depth], direction: [1, 0], level: depth}
  - totals: {name: water}
  - totals: {name: log, of: log}
  - force: {name: lift, of: log}
  - gauge: {name: level, at: [0.4, 0]}
  - section: {from: [0.66, 0], to: [0.66, 0.3], direction: [1, 0]}

test:
  expect:
    - abs(last(water.mass) - first(water.mass) - last(inlet.mass_in) + last(outlet.mass_out)) < 1e-3
    - abs(last(log.center_x) - 0.6) < 0.002
    - abs(last(section.volume) / (0.8 * 0.2 * 0.1) - 1) < 0.15
