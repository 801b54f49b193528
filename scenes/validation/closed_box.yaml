# A dam breaks in a closed box, strikes the lid, and calms down. Nothing drives it, so its energy must not rise.
version: 1
parameters: {dp: 0.02}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 20

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [0.45, 0.6]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [1.2, 0.72], open: []}

stages:
  - flow
  - totals: {name: water, every: 0.005}
