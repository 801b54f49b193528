# No fluid: a ball of soft spheres falls into a box and settles. The physics is the plugin beside it.
version: 1
parameters: {size: 0.01, duration: 1}
dimensions: 3
spacing: size
gravity: [0, 0, -9.81]
end_time: duration
plugins: [soft_spheres.yaml]

groups:
  grains:
    kind: points
    density: 2500 * pi / 6   # Glass. A sphere fills pi / 6 of its cube.
    fill:
      - sphere: {center: [0.08, 0.08, 0.1], radius: 0.06}
    # A swirl, so that they do not land in neat columns.
    initial: {velocity: [2 * (0.08 - y), 2 * (x - 0.08), 0]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [0.16, 0.16, 0.16], layers: 1}

stages:
  - integrate: {time_step: 1e-4, groups: [grains]}
  - soft_spheres: {groups: [grains], from: [grains, box], diameter: size, young_modulus: 5e7, restitution: 0.5}
  - totals: {name: totals, of: grains, every: 0.01}
  - vtk: {every: 0.02}
