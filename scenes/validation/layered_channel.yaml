# A force drives two fluids between plates at y = -1 and 1. The lower is `ratio` times as viscous.
version: 1
parameters: {dp: 0.05, ratio: 10, duration: 3}
dimensions: 2
spacing: dp
end_time: duration
periodic: {x: [0, 10 * dp]}

groups:
  lower: {kind: fluid, density: 1, fill: [box: {min: [0, -1], max: [10 * dp, 0]}]}
  upper: {kind: fluid, density: 1, fill: [box: {min: [0, 0], max: [10 * dp, 1]}]}
  plates: {kind: wall, fill: [tank: {min: [0, -1], max: [10 * dp, 1], open: []}]}

stages:
  - flow: {speed: 0.2}
  - viscosity: {groups: lower, kinematic: 0.25 * ratio}
  - viscosity: {groups: upper, kinematic: 0.25}
  - body_force: {acceleration: [0.25, 0]}
  - probe: {name: profile, at: [5 * dp, -0.975], to: [5 * dp, 0.975], count: 40, fields: velocity}
