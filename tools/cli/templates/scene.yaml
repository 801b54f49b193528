# A shear wave dies away: its kinetic energy decays as exp(-2 viscosity k^2 t), where k = 2 pi / (1 m).
version: 1
parameters: {dp: 0.025, viscosity: 0.01}
dimensions: 2
spacing: dp
end_time: 1
periodic: {x: [0, 0.25], y: [0, 1]}
plugins: [my_file]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.25, 1]}
    initial:
      velocity: [0.01 * sin(2 * pi * y), 0]

stages:
  - flow
  - my_plugin: {viscosity: viscosity}
  - totals: {name: totals, of: water, every: 0.1}
  - vtk: {every: 0.5}

test:
  expect:
    - abs(kinetic_energy / first(kinetic_energy) / exp(-8 * pi^2 * viscosity * t) - 1) < 0.02
