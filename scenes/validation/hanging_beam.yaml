# Turek and Hron's beam under its own weight: CSM3, or with a `damping` of 14 its state of rest, CSM1.
version: 1
parameters: {dp: 0.002, damping: 0, duration: 5}
dimensions: 2
spacing: dp
gravity: [0, -2]
end_time: duration

groups:
  beam:
    kind: elastic
    density: 1000
    youngs_modulus: 1.4e6
    poisson_ratio: 0.4
    damping: damping
    fill: [box: {min: [0.23, 0.19], max: [0.6, 0.21]}]
    clamp: [sphere: {center: [0.2, 0.2], radius: 0.05}]

stages:
  - probe: {name: tip, at: [0.6, 0.2], follow: beam, fields: displacement, every: 0.005}
  - force: {name: clamp, of: beam, clamp: true, every: 0.01}
