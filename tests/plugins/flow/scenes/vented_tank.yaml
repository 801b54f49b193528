# Water comes up through the floor of a tank of air, which leaves through the lid.
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 1.2
groups:
  water: {kind: fluid, density: 1000}
  air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0], max: [0.4, 0.4]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.4, 0.4], open: []}]}
stages:
  - inlet: {from: [0.1, 0], to: [0.3, 0], direction: [0, 1], velocity: [0, 0.25]}
  - outlet: {from: [0.1, 0.4], to: [0.3, 0.4], direction: [0, 1]}
  - totals: {name: water}
  - totals: {name: air, of: air, fields: pressure}
