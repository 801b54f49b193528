# A flap sends regular waves into an absorber, past gauges from 1.5 to 2.5 wavelengths away.
version: 1
parameters: {dp: 0.025, depth: 0.5, height: 0.1, period: 1.5, wavelength: 2.826, periods: 12}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: periods * period

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [10, depth]}
  flume:
    kind: wall
    fill:
      - tank: {min: [-0.5, 0], max: [10, depth + 0.2]}
  paddle:
    kind: wall
    fill:
      - box: {min: [-4 * dp, 0], max: [0, depth + 0.2]}

stages:
  - flow
  - wave_maker: {paddle: paddle, type: flap, height: height, period: period}
  - absorber: {at: [10 - wavelength, 0], length: wavelength}
  - gauge: {name: gauges, at: [1.5 * wavelength, 0], to: [2.5 * wavelength, 0], count: 9, every: period / 50}
