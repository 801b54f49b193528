# Rayleigh-Benard convection, from the two plugins beside it: a layer that is heated from below turns over in rolls.
version: 1
parameters: {depth: 0.1, across: 24, warming: 10, duration: 4}
dimensions: 2
spacing: depth / across
gravity: [0, -9.81]
end_time: duration
periodic: {x: [0, 2 * depth]}
plugins: [heat_conduction.yaml, buoyancy.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [2 * depth, depth]}
    initial:
      # The state of pure conduction, and a small wave to upset it.
      temperature: 300 + warming * (0.5 - y / depth + 0.1 * sin(pi * y / depth) * cos(pi * x / depth))
  plates:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [2 * depth, depth], open: []}
    initial: {temperature: 300 + warming * sign(depth / 2 - y) / 2}

stages:
  - flow: {speed: 1}
  - viscosity: {kinematic: 2e-4}
  # The plates give and take heat, but are not among its groups, so they keep their temperatures.
  - heat_conduction: {diffusivity: 1e-4, from: [water, plates]}
  # Far more than water expands, so that it takes seconds and not minutes.
  - buoyancy: {expansion: 0.02, reference: 300}
  - totals: {name: totals, of: water, every: 0.05}
  - vtk: {every: 0.1}
