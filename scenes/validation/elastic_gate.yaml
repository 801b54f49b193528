# Water pushes open a rubber gate that is clamped at its top (Antoci et al. 2007).
version: 1
parameters: {dp: 0.0025, finer: 2, duration: 0.4}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [-0.1, 0], max: [0, 0.14]}]}
  tank: {kind: wall, fill: [tank: {min: [-0.1, 0], max: [0.5, 0.16]}]}
  frame: {kind: wall, fill: [box: {min: [0, 0.079], max: [0.01, 0.16]}]}
  gate:
    kind: elastic
    density: 1100
    youngs_modulus: 12e6
    poisson_ratio: 0.4
    spacing: dp / finer
    fill: [box: {min: [0, 0], max: [0.005, 0.085]}]
    clamp: [box: {min: [-1, 0.079], max: [1, 1]}]

stages:
  - probe: {name: tip, at: [0.0025, 0], follow: gate, fields: displacement, every: 0.002}
  # Water that comes through the gate, or past its clamp, gets behind the middle of the bent gate. The jet stays lower.
  - totals:
      name: behind
      of: water
      within: [polygon: {points: [[0.0025, 0.2], [0.0025, 0.079], [0.007, 0.06], [0.026, 0.03], [0.3, 0.03], [0.3, 0.2]]}]
      every: 0.002
