# Oil lies on mud in a trough with a sliding floor, and both are stirred.
version: 1
parameters: {width: 0.16}
dimensions: 2
spacing: width / 16
gravity: [0, -9.81]
end_time: 0.04

groups:
  mud:
    kind: fluid
    density: 1200
    fill:
      - box: {min: [0, 0], max: [width, 0.06]}
    initial: {velocity: [5 * y * sin(pi * x / width), -3 * y * cos(pi * x / width)]}
  oil:
    kind: fluid
    density: 900
    fill:
      - box: {min: [0, 0.06], max: [width, 0.11]}
    initial: {velocity: [0.3 * sin(pi * x / width), -0.2 * cos(pi * x / width)]}
  trough:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [width, 0.16]}
    initial: {velocity: ["y < 0 ? -0.3 : 0", 0]}

stages:
  - wcsph: {sound_speed: 12, kernel: cubic, smoothing_ratio: 1.3}
  - viscosity: {groups: mud, kinematic: 0.01, flow_index: 0.6, yield_stress: 20, regularization: 0.5}
  - viscosity: {groups: oil, kinematic: 0.002, smagorinsky: 0.5, walls: free_slip}
  - shifting: {}
  - density_diffusion: {}
  - flow_gradient: {}
  - free_surface: {}
