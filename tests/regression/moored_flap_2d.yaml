# An absorbing paddle sends waves at a moored raft with a hinged keel, while a recorded tremor shakes the water.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.12
series: {tremor: {file: tremor.csv}}

groups:
  water: {kind: fluid, density: 1000, fill: [flood: {from: [0.1, 0.1], level: 0.24}]}
  tank: {kind: wall, fill: [tank: {min: [-0.2, 0], max: [0.8, 0.36]}]}
  paddle: {kind: wall, fill: [box: {min: [-0.08, 0], max: [0, 0.36]}]}
  raft: {kind: body, density: 450, fill: [box: {min: [0.3, 0.2], max: [0.5, 0.28]}]}
  keel: {kind: body, density: 1100, fill: [box: {min: [0.38, 0.1], max: [0.42, 0.2]}]}

stages:
  - wave_maker: {paddle: paddle, height: 0.08, period: 0.9, ramp: 0.2, absorb: true}
  - body_force: {acceleration: [tremor(t), 0]}
  - hinge: {of: keel, to: raft, at: [0.4, 0.2], stiffness: 2, damping: 0.1, limits: [-0.5, 0.5], every: 0.02}
  - mooring: {of: raft, at: [0.3, 0.2], anchor: [-0.3, 0], length: 0.68, mass_per_length: 0.5, diameter: 0.01, axial_stiffness: 2000, segments: 12, every: 0.02}
  - section: {from: [0.1, 0], to: [0.1, 0.36], direction: [1, 0], every: 0.04}
  - runup: {on: tank, every: 0.04}
  - average: {at: [0.7, 0.1], fields: pressure, every: 0.04}
  - totals: {name: water, within: [box: {min: [0.5, 0], max: [0.8, 0.4]}], fields: pressure, every: 0.04}
  - vtk: {every: 0.06}

test:
  expect:
    - abs(runup.height - 0.24) < 0.02
    - abs(average.pressure / (1000 * 9.81 * 0.14) - 1) < 0.1
