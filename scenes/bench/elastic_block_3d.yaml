# A million elastic particles swing on their clamp. A step has 32 sub-steps.
version: 1
parameters: {dp: 0.005}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 10

groups:
  block:
    kind: elastic
    density: 7800
    youngs_modulus: 2e11
    poisson_ratio: 0.3
    fill: [box: {min: [0, 0, 0], max: [2, 0.25, 0.25]}]
    clamp: [box: {min: [-1, -1, -1], max: [0.02, 1, 1]}]
