# SPHERIC test 6: a square is brought to 1 m/s in a full box, at Re 100. Its acceleration is a bell curve.
version: 1
parameters: {dp: 0.025, middle: 0.5256, width: 0.2}
dimensions: 2
spacing: dp
end_time: 8

groups:
  fluid:
    kind: fluid
    density: 1
    fill:
      - box: {min: [0, 0], max: [10, 5]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [10, 5], open: []}
  square:
    kind: wall
    fill:
      - box: {min: [1, 2], max: [2, 3]}
    motion:
      translation:
        - (t - middle) * (1 + erf((t - middle) / width)) / 2 + width * exp(-((t - middle) / width)^2) / sqrt(4 * pi)
        - 0

stages:
  - flow
  - viscosity: {kinematic: 0.01}
  - force: {name: force, of: square, every: step}
  # A cavity would open at the corners or behind the square.
  - probe: {name: wake, at: [0.97, 1.9], to: [0.97, 3.1], count: 25, follow: square, fields: pressure, every: 0.05}
