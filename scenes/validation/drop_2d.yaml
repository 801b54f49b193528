# A drop with no weight, in a box of another fluid. It rests, or with a `rate` of stretching it swings.
version: 1
parameters: {dp: 0.02, size: 0.2, half_box: 0.5, outer_density: 1, kinematic: 0.01, rate: 0, duration: 1}
dimensions: 2
spacing: dp
end_time: duration
plugins: [fastest.yaml, stretch.yaml]

groups:
  drop:
    kind: fluid
    density: 1
    fill: [sphere: {center: [0, 0], radius: size}]
    initial: {velocity: [rate * x, -rate * y]}
  outer: {kind: fluid, density: outer_density, fill: [box: &box {min: [-half_box, -half_box], max: [half_box, half_box]}]}
  box: {kind: wall, fill: [tank: {<<: *box, open: []}]}

stages:
  - flow
  - viscosity: {kinematic: kinematic}
  - surface_tension: {between: [drop, outer], coefficient: 1}
  - totals: {name: drop, of: drop, fields: pressure, every: duration / 100}
  - totals: {name: outer, of: outer, fields: pressure, every: duration / 100}
  - stretch: {groups: drop, every: duration / 400}
  - fastest: {every: duration / 100}
