# Two bars fall from level, and swing chaotically with nothing to brake them.
version: 1
parameters: {dp: 0.02}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 22

groups:
  upper: {kind: body, density: 1000, fill: [box: {min: [0, -0.02], max: [0.5, 0.02]}]}
  lower: {kind: body, density: 2000, fill: [box: {min: [0.5, -0.02], max: [0.9, 0.02]}]}

stages:
  - hinge: {name: shoulder, of: upper, at: [0, 0], every: 0.02}
  - hinge: {name: elbow, of: lower, to: upper, at: [0.5, 0], every: 0.02}
  - totals: {name: upper, of: upper, every: 0.02}
  - totals: {name: lower, of: lower, every: 0.02}
