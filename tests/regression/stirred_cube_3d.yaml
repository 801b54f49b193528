# The scheme's other options: a summed density in a closed box, whose lid slides.
version: 1
parameters: {side: 0.06}
dimensions: 3
spacing: side / 6
end_time: 0.02

groups:
  syrup:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [side, side, side]}
    initial:
      velocity: [0.5 * sin(pi * x / side) * cos(pi * y / side), -0.5 * cos(pi * x / side) * sin(pi * y / side), 0]
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [side, side, side], open: []}
    initial: {velocity: ["z > side ? 1 : 0", 0, 0]}

stages:
  - wcsph:
      sound_speed: 8
      background_pressure: 300
      density: summation
      integrator: symplectic
      kernel: quintic
      smoothing_ratio: 1
      walls: dynamic
  - viscosity: {kinematic: 0.003}
  - shifting: {}
  - vtk: {groups: syrup, fields: [velocity, density, pressure, vorticity]}
