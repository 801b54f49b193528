# A few drops, or a little water, run off a crest into a dry, closed basin.
parameters: {dp: 0.02, width: 0.06, height: 0.02, speed: 0.3}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 6
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0.5], max: [width, 0.5 + height]}], initial: {velocity: [speed, 0]}}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.8, 0.8], open: []}, box: {min: [0, 0], max: [0.2, 0.5]}]}
stages:
  - totals: {name: water, every: 0.01}
