# Two fluids at rest, under an atmosphere.
parameters: {air: 0, oil_density: 800}
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 4
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.3, 0.2]}]}
  oil: {kind: fluid, density: oil_density, fill: [box: {min: [0, 0.2], max: [0.3, 0.4]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.3, 0.5]}]}
stages:
  - flow: {background_pressure: air}
  - probe: {at: [0.15, 0], fields: pressure, every: 0.02}
  - force: {name: load, of: tank, every: 0.02}
  - totals: {name: oil, of: oil, every: 1}
