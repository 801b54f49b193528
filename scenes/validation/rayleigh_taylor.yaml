# A heavy fluid on a light one, at an Atwood number of 0.5 and a Reynolds number of 256 (He, Chen and Zhang 1999).
version: 1
parameters: {dp: 0.005, W: 0.25}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 3 * sqrt(W / 9.81)
periodic: {x: [0, W]}

groups:
  light:
    kind: fluid
    density: 100
    fill:
      - polygon:
          points: [
            [0/24 * W, 0.5 + 0.025 * cos(0 * pi / 12)], [1/24 * W, 0.5 + 0.025 * cos(1 * pi / 12)], [2/24 * W, 0.5 + 0.025 * cos(2 * pi / 12)],
            [3/24 * W, 0.5 + 0.025 * cos(3 * pi / 12)], [4/24 * W, 0.5 + 0.025 * cos(4 * pi / 12)], [5/24 * W, 0.5 + 0.025 * cos(5 * pi / 12)],
            [6/24 * W, 0.5 + 0.025 * cos(6 * pi / 12)], [7/24 * W, 0.5 + 0.025 * cos(7 * pi / 12)], [8/24 * W, 0.5 + 0.025 * cos(8 * pi / 12)],
            [9/24 * W, 0.5 + 0.025 * cos(9 * pi / 12)], [10/24 * W, 0.5 + 0.025 * cos(10 * pi / 12)], [11/24 * W, 0.5 + 0.025 * cos(11 * pi / 12)],
            [12/24 * W, 0.5 + 0.025 * cos(12 * pi / 12)], [13/24 * W, 0.5 + 0.025 * cos(13 * pi / 12)], [14/24 * W, 0.5 + 0.025 * cos(14 * pi / 12)],
            [15/24 * W, 0.5 + 0.025 * cos(15 * pi / 12)], [16/24 * W, 0.5 + 0.025 * cos(16 * pi / 12)], [17/24 * W, 0.5 + 0.025 * cos(17 * pi / 12)],
            [18/24 * W, 0.5 + 0.025 * cos(18 * pi / 12)], [19/24 * W, 0.5 + 0.025 * cos(19 * pi / 12)], [20/24 * W, 0.5 + 0.025 * cos(20 * pi / 12)],
            [21/24 * W, 0.5 + 0.025 * cos(21 * pi / 12)], [22/24 * W, 0.5 + 0.025 * cos(22 * pi / 12)], [23/24 * W, 0.5 + 0.025 * cos(23 * pi / 12)],
            [24/24 * W, 0.5 + 0.025 * cos(24 * pi / 12)],
            [W, 0], [0, 0]]
  heavy: {kind: fluid, density: 300, fill: [box: {min: [0, 0], max: [W, 1]}]}
  plates: {kind: wall, fill: [tank: {min: [0, 0], max: [W, 1], open: []}]}

stages:
  - flow
  - viscosity: {kinematic: 0.00153}
  - totals: {name: light, of: light, every: 0.01}
  - totals: {name: heavy, of: heavy, every: 0.01}
