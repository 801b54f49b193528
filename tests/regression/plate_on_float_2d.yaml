# Waves meet a moored float with an elastic keel plate, beside a bank of sand.
version: 1
parameters: {dp: 0.025, duration: 0.2}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [2, 0.5]}]}
  flume: {kind: wall, fill: [tank: {min: [-0.3, 0], max: [2, 0.7]}]}
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, 0.7]}]}
  float: {kind: body, density: 500, fill: [box: {min: [0.6, 0.4], max: [1, 0.6]}]}
  keel:
    kind: elastic
    density: 1200
    youngs_modulus: 2e6
    poisson_ratio: 0.4
    spacing: 0.00625
    fill: [box: {min: [0.7875, 0.2], max: [0.8125, 0.4125]}]
    clamp: [box: {min: [0.6, 0.4], max: [1, 0.6]}]
    clamp_to: float
  bank:
    kind: soil
    density: 2000
    youngs_modulus: 1e6
    poisson_ratio: 0.3
    friction_angle: 32
    fill: [polygon: {points: [[1.4, 0], [2, 0], [2, 0.25]]}]

stages:
  - wave_maker: {paddle: paddle, height: 0.1, period: 1.2, ramp: 0.2}
  - mooring: {of: float, at: [0.6, 0.4], anchor: [0.2, 0], length: 0.6, mass_per_length: 1, diameter: 0.012, axial_stiffness: 5e3, every: 0.05}
  - probe: {name: tip, at: [0.8, 0.2], follow: keel, fields: displacement, every: 0.05}
  - force: {name: root, of: keel, clamp: true, every: 0.05}
  - totals: {name: float, of: float, every: 0.05}

test:
  expect:
    - abs(float.center_y - 0.5) < 0.01
    - abs(tip.displacement_y - (float.center_y - 0.5)) < 0.002
