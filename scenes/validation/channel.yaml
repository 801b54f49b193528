# Flow from rest between two plates 1 m apart, driven by a force (Poiseuille) or by the upper plate (Couette).
version: 1
parameters:
  dp: 0.05
  force: 0.8
  plate_speed: 0
  kinematic: 0.1
  flow_index: 1
  yield_stress: 0
  duration: 8
dimensions: 2
spacing: dp
end_time: duration
periodic: {x: [0, 10 * dp]}

groups:
  fluid:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [10 * dp, 1]}
  plates:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [10 * dp, 1], open: []}
    initial: {velocity: ["y > 1 ? plate_speed : 0", 0]}

stages:
  - flow: {speed: 1}
  - viscosity: {kinematic: kinematic, flow_index: flow_index, yield_stress: yield_stress, regularization: 15}
  - body_force: {acceleration: [force, 0]}
  - probe: {name: profile, at: [5 * dp, 0.025], to: [5 * dp, 0.975], count: 39, fields: velocity, every: 0.25}
