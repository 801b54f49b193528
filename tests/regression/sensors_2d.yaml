# Probes and gauges in water that starts to slosh.
version: 1
parameters: {depth: 0.1, g: 9.81, push: 1}
dimensions: 2
spacing: depth / 10
gravity: [0, -g]
end_time: 0.1

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.2, depth]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [0.2, 1.5 * depth]}

stages:
  - wcsph: {sound_speed: 20}
  - artificial_viscosity: {alpha: 0.05}
  - density_diffusion: {delta: 0.1}
  - body_force: {acceleration: [push, 0]}
  - probe: {name: floor, at: [0, 0], to: [0.2, 0], count: 3, fields: [pressure, velocity], every: 0.01}
  - gauge: {name: level, at: [[0, 0], [0.2, 0]], labels: [left, right], every: 0.01}

test:
  expect:
    - abs(floor.pressure_1 / (1000 * g * depth) - 1) < 0.05 && floor.wet_1 == 1
    - abs(first(level.height_left) - depth) < depth / 100
    # The water climbs the right wall by as much as it leaves the left, to within half a spacing.
    - last(level.height_right - level.height_left) > 0.005
    - abs(level.height_right + level.height_left - 2 * depth) < depth / 20
