# Water rests in the section of an open mesh.
version: 1
parameters: {depth: 0.1, g: 9.81}
dimensions: 2
spacing: 0.01
gravity: [0, -g]
end_time: 0.02

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.2, depth]}
  basin:
    kind: wall
    fill:
      - mesh: {file: basin.obj, scale: 0.001, shell: outside}

stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.1}
  - totals: {name: totals, of: water, every: 0.01}
  - surface: {every: 0.01}
  - vtk: {groups: basin, fields: []}

test:
  expect:
    # Each chamfer takes 1 + 2 + 3 particles.
    - totals.count == 20 * 10 - 2 * 6
    - abs(totals.center_x - 0.1) < 1e-5
    - sqrt(2 * totals.kinetic_energy / totals.mass) < 0.05 * sqrt(g * depth)
