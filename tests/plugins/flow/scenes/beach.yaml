# Water rests against a beach of 1:n.
parameters: {dp: 0.02, depth: 0.4, toe: 0.4, n: 3, crest: 0.52, end: toe + n * crest}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [end, depth]}]}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [end, 0.6]}, polygon: {points: [[toe, 0], [end, 0], [end, crest]]}]}
stages:
  - gauge: {name: shore, at: [toe, 0], direction: [n, 1], length: sqrt(n^2 + 1) * crest, every: 0.1}
  - probe: {at: [toe + n * 0.1, 0.1], fields: pressure, every: 0.02}
  - force: {name: load, of: flume, every: 0.02}
  - totals: {name: water, every: 0.1}
