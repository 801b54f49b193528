# Half of a standing wave 2 m long, in 1 m of water, for ten periods or more. It starts level, with the velocity of linear theory.
version: 1
parameters:
  dp: 0.04
  periods: 10
  amplitude: 0.05
  k: pi
  omega: sqrt(9.81 * k * tanh(k))
  speed: amplitude * omega / sinh(k)
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: (periods + 0.25) * 2 * pi / omega

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [1, 1]}
    initial:
      velocity: [-speed * cosh(k * y) * sin(k * x), speed * sinh(k * y) * cos(k * x)]
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [1, 1.2]}

stages:
  - flow
  - totals: {name: water, every: 0.01}
