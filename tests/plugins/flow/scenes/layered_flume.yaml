# Water, oil and air pass through a covered flume together.
parameters: {oil_level: 0.2}
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1.5
groups:
  air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0.2], max: [0.4, 0.32]}], initial: &flow {velocity: [0.4, 0]}}
  oil: {kind: fluid, density: 800, fill: [box: {min: [0, 0.12], max: [0.4, 0.2]}], initial: *flow}
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.4, 0.12]}], initial: *flow}
  flume: {kind: wall, fill: [tank: {min: [0, 0], max: [0.4, 0.32], open: []}]}
stages:
  - inlet: {from: [0, 0], to: [0, 0.32], direction: [1, 0], velocity: [0.4, 0], layers: {oil: oil_level, water: 0.12}}
  - outlet: {from: [0.4, 0], to: [0.4, 0.32], direction: [1, 0], layers: {water: 0.12, oil: 0.2}}
  - section: {name: liquids, from: [0.2, 0], to: [0.2, 0.32], direction: [1, 0]}
  - section: {name: oil, groups: oil, from: [0.2, 0], to: [0.2, 0.32], direction: [1, 0]}
  - section: {name: air, groups: air, from: [0.2, 0], to: [0.2, 0.32], direction: [1, 0]}
  - gauge: {name: level, at: [0.2, 0]}
  - gauge: {name: water, at: [0.2, 0], groups: water}
  - probe: {at: [0.2, 0], fields: pressure, every: 0.05}
