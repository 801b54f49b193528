# The lid of a full unit square slides at 1 m/s (Ghia et al. 1982).
version: 1
parameters: {dp: 0.02, reynolds: 100}
dimensions: 2
spacing: dp
end_time: 10 + 0.03 * reynolds

groups:
  fluid:
    kind: fluid
    density: 1
    fill:
      - box: {min: [0, 0], max: [1, 1]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [1, 1], open: []}
    initial: {velocity: ["y > 1 ? 1 : 0", 0]}

stages:
  - flow
  - viscosity: {kinematic: 1 / reynolds}
  - probe: {name: upright, at: [0.5, 0], to: [0.5, 1], count: 129, fields: velocity}
  - probe: {name: across, at: [0, 0.5], to: [1, 0.5], count: 129, fields: velocity}
  - vtk: {fields: [velocity, pressure, vorticity]}
