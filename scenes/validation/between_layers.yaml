# A plank floats between water and a lighter fluid. It starts 0.02 m above its place.
version: 1
parameters: {dp: 0.02, upper_density: 700, share: 0.4, duration: 12, bottom: 0.4 - share * 0.16 + 0.02}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  upper: {kind: fluid, density: upper_density, fill: [box: {min: [0, 0.4], max: [1, 0.8]}]}
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.4]}]}
  plank:
    kind: body
    density: share * 1000 + (1 - share) * upper_density
    fill: [box: {min: [0.34, bottom], max: [0.66, bottom + 0.16]}]
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1, 0.8], open: []}]}

stages:
  - flow
  - viscosity: {kinematic: 0.002}
  - totals: {name: plank, of: plank, every: 0.05}
