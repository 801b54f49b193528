# A raft 0.6 as dense as water is let go at its draught. The scene and its gravity are turned by `turn`.
parameters: {dp: 0.0125, turn: 0, c: cos(turn), s: sin(turn), depth: 0.213, length: 0.207, thickness: 0.093, middle: depth - 0.1 * thickness}
dimensions: 2
spacing: dp
gravity: [9.81 * s, -9.81 * c]
end_time: 2
groups:
  water:
    kind: fluid
    density: 1000
    fill: [cylinder: {from: [0, 0], to: [-depth * s, depth * c], radius: 0.25}]
  tank:
    kind: wall
    fill: [cylinder: {from: [4 * dp * s, -4 * dp * c], to: [-0.35 * s, 0.35 * c], radius: 0.25 + 4 * dp}]
    cut: [cylinder: {from: [0, 0], to: [-s, c], radius: 0.25}]
  raft:
    kind: body
    density: 600
    fill: [cylinder: {from: [-length / 2 * c - middle * s, -length / 2 * s + middle * c], to: [length / 2 * c - middle * s, length / 2 * s + middle * c], radius: thickness / 2}]
stages:
  - totals: {name: raft, of: raft, every: 0.02}
  - gauge: {name: level, at: [0.18 * c, 0.18 * s], every: 0.02}
  - force: {name: load, of: tank, every: 0.02}
