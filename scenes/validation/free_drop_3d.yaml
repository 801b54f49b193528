# A drop with no weight and nothing around it. It rests, or with a `rate` of stretching it swings.
version: 1
parameters: {dp: 0.02, size: 0.2, kinematic: 0.01, rate: 0, duration: 1}
dimensions: 3
spacing: dp
end_time: duration
plugins: [fastest.yaml, stretch.yaml]

groups:
  drop:
    kind: fluid
    density: 1
    fill: [sphere: {center: [0, 0, 0], radius: size}]
    initial: {velocity: [rate * x, -rate * y / 2, -rate * z / 2]}

stages:
  - flow
  - viscosity: {kinematic: kinematic}
  - surface_tension: {between: [drop], coefficient: 1}
  - totals: {name: drop, of: drop, fields: pressure, every: duration / 100}
  - stretch: {groups: drop, every: duration / 400}
  - fastest: {every: duration / 100}
