# A post is clamped to a wall that speeds up steadily, and leans back like a beam under its weight.
version: 1
dimensions: 2
spacing: 0.005
end_time: 0.1

groups:
  cart: {kind: wall, fill: [box: {min: [-0.05, -0.03], max: [0.05, 0]}], motion: {translation: [t^2, 0]}}
  post:
    kind: elastic
    density: 1000
    youngs_modulus: 1e8
    poisson_ratio: 0
    damping: 320
    spacing: 0.0025
    fill: [box: {min: [-0.01, -0.01], max: [0.01, 0.2]}]
    clamp: [box: {min: [-1, -1], max: [1, 0]}]
    clamp_to: cart

stages:
  - probe: {name: tip, at: [0, 0.2], follow: post, fields: displacement, every: 0.1}
  - force: {name: root, of: post, clamp: true, about: [0, 0], follow: cart, every: 0.1}
