# Two metres of water stand on an aluminium plate that is clamped at both ends (Fourey et al. 2017).
version: 1
parameters: {dp: 0.025, finer: 2, duration: 0.5}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 2]}]}
  sides:
    kind: wall
    fill: [box: {min: [-4 * dp, 0], max: [0, 2.2]}, box: {min: [1, 0], max: [1 + 4 * dp, 2.2]}]
  plate:
    kind: elastic
    density: 2700
    youngs_modulus: 67.5e9
    poisson_ratio: 0.34
    spacing: dp / finer
    fill: [box: {min: [-4 * dp, -0.05], max: [1 + 4 * dp, 0]}]
    clamp: [box: {min: [-1, -1], max: [0, 1]}, box: {min: [1, -1], max: [2, 1]}]

stages:
  - probe: {name: middle, at: [0.5, -0.025], follow: plate, fields: displacement, every: 0.0005}
  - force: {name: clamp, of: plate, clamp: true, every: 0.0005}
