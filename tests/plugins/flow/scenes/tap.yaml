# A tap in the lid fills a tank of air, which a second hole vents.
dimensions: 2
spacing: 0.0125
gravity: [0, -9.81]
end_time: 3
groups:
  water: {kind: fluid, density: 1000}
  air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0], max: [0.5, 0.4]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.5, 0.4], open: []}]}
stages:
  - flow: {background_pressure: 101325}
  - inlet: {from: [0.1, 0.4], to: [0.1625, 0.4], direction: [0, -1], velocity: [0, -0.5]}
  - outlet: {from: [0.375, 0.4], to: [0.4625, 0.4], direction: [0, 1]}
  - totals: {name: water, every: 0.05}
  - totals: {name: air, of: air, fields: density, every: 0.05}
