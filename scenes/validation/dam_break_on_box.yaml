# SPHERIC test 2: a dam breaks against a box (Kleefsman et al. 2005). dp = 0.55 / 62 gives a million particles of water.
version: 1
parameters: {dp: 0.55 / 22}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 6
# A few drops splash out of the tank.
domain: {min: [-0.5, -0.5, -0.5], max: [3.7, 1.5, 5]}

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [1.992, 0, 0], max: [3.22, 1, 0.55]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [3.22, 1, 1]}
      - box: {min: [0.6635, 0.2985, 0], max: [0.8245, 0.7015, 0.161]}

stages:
  - flow
  - probe:
      name: pressure
      at:
        - [0.8245, 0.4745, 0.021]
        - [0.8245, 0.4745, 0.061]
        - [0.8245, 0.4745, 0.101]
        - [0.8245, 0.4745, 0.141]
        - [0.8035, 0.5255, 0.161]
        - [0.7635, 0.5255, 0.161]
        - [0.7235, 0.5255, 0.161]
        - [0.6835, 0.5255, 0.161]
      labels: [P1, P2, P3, P4, P5, P6, P7, P8]
      fields: pressure
      every: 0.001
  - gauge:
      name: height
      at: [[0.496, 0.5, 0], [0.992, 0.5, 0], [1.488, 0.5, 0], [2.638, 0.5, 0]]
      labels: [H1, H2, H3, H4]
      every: 0.005
