# A bubble of air, 5 mm across, rises through an oil and flattens.
version: 1
parameters: {dp: 0.0002}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 0.15

groups:
  air: {kind: fluid, density: 1.2, fill: [sphere: {center: [0.007, 0.005], radius: 0.0025}]}
  oil: {kind: fluid, density: 900, fill: [box: {min: [0, 0], max: [0.014, 0.02]}]}
  glass: {kind: wall, fill: [tank: {min: [0, 0], max: [0.014, 0.02], open: []}]}

stages:
  - viscosity: {groups: oil, kinematic: 3e-5}
  - viscosity: {groups: air, kinematic: 1.5e-5}
  - surface_tension: {between: [air, oil], coefficient: 0.03}
  - totals: {name: bubble, of: air, every: 0.005}
  - vtk: {every: 0.005}

test: {steps: 100}
