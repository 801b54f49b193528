# A case of `sphagnum bench`: floating_hull.yaml of release 0.1, without its frames.
version: 1
parameters: {dp: 0.02, depth: 0.24}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 3

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [-0.44, -0.3, 0], max: [0.44, 0.3, depth]}
  boat:
    kind: body
    density: 450
    fill:
      - mesh: {file: ../hull.obj, scale: 0.001, translate: [0, 0, depth - 0.08]}
    initial: {angular_velocity: [4, 0, 0]}
  tank:
    kind: wall
    fill:
      - tank: {min: [-0.44, -0.3, 0], max: [0.44, 0.3, depth + 0.12]}

stages:
  - wcsph: {sound_speed: 20}
  - artificial_viscosity: {alpha: 0.05}
  - density_diffusion: {delta: 0.1}
  - totals: {name: boat, of: boat, every: 0.02}
