version: 1
parameters: {dp: 0.025, drag: 2}
dimensions: 2
spacing: dp
end_time: 0.5
periodic: {x: [0, 0.5], y: [0, 0.25]}
plugins: [moss.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.5, 0.25]}
    initial: {velocity: [0.1, 0]}
  stems:
    kind: points
    fill:
      - box: {min: [0, 0], max: [0.5, 0.25]}

stages:
  - flow
  - moss: {drag: drag, from: stems}
  - totals: {name: flow, of: water, every: 0.05}
  - vtk: {every: 0.25}

test:
  expect:
    - abs(flow.momentum_x / flow.mass / (0.1 * exp(-drag * t)) - 1) < 0.01
