# A dam breaks under air in a closed tank. The wave climbs the far wall, overturns, and traps a pocket.
version: 1
parameters: {dp: 0.02, duration: 2.2}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1.2, 0.6]}]}
  air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0], max: [3.2, 1.8]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [3.2, 1.8], open: []}]}

stages:
  - probe: {name: wall, at: [3.2, 0.16], fields: pressure, every: 0.005}
  - totals: {name: water, of: water, every: 0.02}
  - vtk: {every: 0.05}

test: {steps: 100}
