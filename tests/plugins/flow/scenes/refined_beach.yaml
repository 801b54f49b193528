# Still water, with two levels across its surface and a slope. A log floats across the edges of both.
version: 1
parameters: {dp: 0.04, depth: 0.5, duration: 1}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration
refine:
  - {box: {min: [1.01, 0.33], max: [1.23, 0.6]}, levels: 2}
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [2.4, depth]}]}
  tank:
    kind: wall
    fill: [tank: {min: [0, 0], max: [2.4, 0.7]}, polygon: {points: [[0.6, 0], [2.4, 0], [2.4, 0.7]]}]
  log: {kind: body, density: 500, fill: [box: {min: [0.5, 0.42], max: [1.1, 0.58]}]}
stages:
  - probe: {at: [[0.2, 0.2], [0.85, 0.2], [1.1, 0.35]], labels: [coarse, middle, fine], fields: [pressure, spacing], every: 0.02}
  - gauge: {at: [1.2, 0], every: 0.02}
  - force: {of: tank, every: 0.02}
  - totals: {name: water, every: 0.02}
  - totals: {name: log, of: log, every: 0.02}
