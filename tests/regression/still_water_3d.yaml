# Water rests around a post, between dynamic walls, in map coordinates.
version: 1
parameters: {depth: 0.08, east: 5e5, north: 5e6, g: 9.81}
dimensions: 3
spacing: depth / 4
gravity: [0, 0, -g]
end_time: 1
periodic: {y: [north, north + 0.14]}

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [east, north, 0], max: [east + 0.12, north + 0.14, depth]}
  tank:
    kind: wall
    fill:
      - tank: {min: [east, north, 0], max: [east + 0.12, north + 0.14, depth], layers: 2}
      - cylinder: {from: [east + 0.06, north + 0.06, 0], to: [east + 0.06, north + 0.06, depth], radius: 0.02}

stages:
  - wcsph: {sound_speed: 10, smoothing_ratio: 1.2, walls: dynamic}
  - artificial_viscosity: {alpha: 0.1}
  - density_diffusion: {}
  - totals: {name: totals, of: water, every: 0.01}

test:
  steps: 150
  expect:
    # The post displaces 2 x 2 of the 6 x 7 columns.
    - totals.count == (6 * 7 - 4) * 4
    - totals.min_x > east && totals.max_x < east + 0.12 && totals.min_z > 0
    # It settles by less than a tenth of a spacing, and its mean speed stays far below that of a wave.
    - abs(totals.center_z - depth / 2) < depth / 40
    - sqrt(2 * totals.kinetic_energy / totals.mass) < 0.1 * sqrt(g * depth)
