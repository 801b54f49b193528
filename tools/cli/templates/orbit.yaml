# A moon on an ellipse of eccentricity 0.5 about a mass at the origin. After one period it is back at its start.
version: 1
parameters: {steps: 200}
dimensions: 2
spacing: 0.02
end_time: 2 * pi
plugins: [my_file]

groups:
  moon:
    kind: points
    fill:
      - box: {min: [0.49, -0.01], max: [0.51, 0.01]}
    initial:
      velocity: [0, sqrt(3)]

stages:
  - my_plugin: {time_step: 2 * pi / steps}
  - body_force: {potential: -1 / sqrt(x^2 + y^2)}
  - totals: {name: totals, of: moon, every: step}

test:
  expect:
    - hypot(last(center_x) - 0.5, last(center_y)) < 1e-3
