# Regular waves cross a submerged bar, and shed harmonics (Dingemans 1994).
version: 1
parameters: {dp: 0.02, depth: 0.8, length: 48, period: 2.857, amplitude: 0.0205}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 70

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [length, depth]}
  flume:
    kind: wall
    fill:
      - tank: {min: [-0.4, 0], max: [length, 1]}
      - polygon: {points: [[11.01, 0], [23.04, 0.6], [27.04, 0.6], [33.07, 0]]}
  paddle:
    kind: wall
    fill:
      - box: {min: [-4 * dp, 0], max: [0, 1]}

stages:
  - flow
  - wave_maker: {paddle: paddle, height: 2 * amplitude, period: period}
  - absorber: {at: [length - 9, 0], length: 9}
  - gauge:
      name: gauges
      at: [[3.04, 0], [9.44, 0], [20.04, 0], [26.04, 0], [30.44, 0], [37.04, 0]]
      every: 0.05
