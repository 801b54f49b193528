# A river runs down an endless rough slope, until friction bears its weight. The scene's x lies along the bed.
version: 1
parameters: {dp: 0.02, depth: 0.3, slope: 0.005, roughness: 0.01, duration: 100}
dimensions: 2
spacing: dp
gravity: [9.81 * slope, -9.81]
periodic: {x: [0, 0.6]}
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.6, depth]}]}
  bed: {kind: wall, fill: [tank: {min: [0, 0], max: [0.6, 2 * depth]}]}

stages:
  - flow: {speed: 3}
  - viscosity: {kinematic: 1e-6, roughness: roughness}
  - section: {from: [0.3, 0], to: [0.3, 2 * depth], direction: [1, 0], every: 2}
  - average: {name: profile, at: [0.3, depth / 20], to: [0.3, 0.95 * depth], count: 10, fields: [velocity, eddy_viscosity], from_time: 0.8 * duration}
