# A steady torque holds a buoyant flap at 30 degrees. The damper only brings it to rest sooner.
version: 1
parameters: {dp: 0.01, torque: 7.85, duration: 12}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [-0.7, 0], max: [0.5, 0.7]}]}
  tank: {kind: wall, fill: [tank: {min: [-0.7, 0], max: [0.5, 0.8]}]}
  flap: {kind: body, density: 500, fill: [box: {min: [-0.02, 0.1], max: [0.02, 0.5]}]}

stages:
  - hinge: {of: flap, at: [0, 0.1], preload: torque, damping: 15, every: 0.02}
