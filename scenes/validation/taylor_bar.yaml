# A copper bar hits a smooth wall end-on, and its foot spreads.
version: 1
parameters: {dp: 0.0008, duration: 80e-6}
dimensions: 3
spacing: dp
end_time: duration

groups:
  bar:
    kind: elastic
    density: 8930
    youngs_modulus: 117e9
    poisson_ratio: 0.35
    yield_stress: 400e6
    hardening: 100e6
    fill: [cylinder: {from: [0, 0, 0], to: [0, 0, 0.0324], radius: 0.0032}]
    initial: {velocity: [0, 0, -227]}
  anvil: {kind: wall, fill: [box: {min: [-0.012, -0.012, -3 * dp], max: [0.012, 0.012, 0]}]}

stages:
  - probe:
      name: bar
      at: [[0.0032, 0, 0], [0.0032 / sqrt(2), 0.0032 / sqrt(2), 0], [0, 0, 0.0324]]
      labels: [side, diagonal, top]
      follow: bar
      fields: position
      every: 2e-6
  - totals: {every: 2e-6}
