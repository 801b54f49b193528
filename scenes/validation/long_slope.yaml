# An endless layer of soil on a rough incline. Gravity is tilted in place of the ground.
version: 1
parameters: {dp: 0.1, incline: 17, duration: 10}
dimensions: 2
spacing: dp
gravity: [9.81 * sin(radians(incline)), -9.81 * cos(radians(incline))]
periodic: {x: [0, 2]}
end_time: duration

groups:
  layer:
    kind: soil
    density: 1800
    youngs_modulus: 10e6
    poisson_ratio: 0.3
    friction_angle: 20
    fill: [box: {min: [0, 0], max: [2, 1]}]
  ground: {kind: wall, fill: [box: {min: [0, -3 * dp], max: [2, 0]}]}

stages:
  - totals: {fields: [displacement, velocity], every: 0.1}
