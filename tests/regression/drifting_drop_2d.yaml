# A drop drifts through a periodic edge, and is compared as a set of points.
version: 1
parameters: {speed: 0.5}
dimensions: 2
spacing: 0.01
end_time: 0.2
periodic: {x: [0, 0.2]}

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - sphere: {center: [0.14, 0], radius: 0.04}
    initial: {velocity: [speed, 0]}

stages:
  - wcsph: {sound_speed: 5}
  - totals: {name: totals, of: water, every: 0.1}

test:
  hausdorff: 1e-5
  expect:
    - abs(totals.momentum_x / totals.mass - speed) < 1e-6
    - abs(last(totals.center_x) - (0.14 + 0.2 * speed - 0.2)) < 1e-6
