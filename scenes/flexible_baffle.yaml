# A rubber baffle stands in a tank that is shaken near its first period. It bends, and calms the sloshing.
version: 1
parameters: {dp: 0.005, stroke: 0.015, period: 1.1, duration: 6}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.6, 0.15]}]}
  tank:
    kind: wall
    fill: [tank: {min: [0, 0], max: [0.6, 0.35]}]
    motion: {translation: [stroke * (1 - cos(2 * pi * t / period)), 0]}
  baffle:
    kind: elastic
    density: 1100
    youngs_modulus: 1e6
    poisson_ratio: 0.45
    model: neo_hookean
    spacing: 0.002
    # It reaches into the floor, where it is held.
    fill: [box: {min: [0.296, -0.006], max: [0.304, 0.11]}]
    clamp: [box: {min: [0, -1], max: [0.6, 0]}]
    clamp_to: tank

stages:
  - probe: {name: tip, at: [0.3, 0.11], follow: baffle, fields: displacement, every: 0.01}
  - force: {name: root, of: baffle, clamp: true, every: 0.01}
  - gauge: {name: level, at: [0.03, 0], follow: tank, every: 0.01}
  - vtk: {every: duration / 100}
