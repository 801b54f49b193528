# A block of aluminium rods collapses on a rough floor (Bui et al. 2008).
version: 1
parameters: {dp: 0.004, duration: 6, bulk_modulus: 0.7e6}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration
plugins: [stillness.yaml]

groups:
  rods:
    kind: soil
    density: 2650
    youngs_modulus: 3 * bulk_modulus * (1 - 2 * 0.3)
    poisson_ratio: 0.3
    friction_angle: 19.8
    fill: [box: {min: [0, 0], max: [0.2, 0.1]}]
  floor: {kind: wall, fill: [box: {min: [-3 * dp, -3 * dp], max: [0.7, 0]}]}
  back: {kind: wall, friction: 0, fill: [box: {min: [-3 * dp, 0], max: [0, 0.12]}]}

stages:
  - stillness: {since: 1, every: 0.1}
  - gauge: {name: surface, at: [0.01, 0], to: [0.49, 0], count: 25, every: 0.5}
