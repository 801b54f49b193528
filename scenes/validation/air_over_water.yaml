# Air rests on water in a closed box for ten seconds. `rise` gives the floor a beach.
version: 1
parameters: {dp: 0.025, air_density: 1.2, rise: 0.001, duration: 10}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration
plugins: [fastest.yaml]

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 0.5]}]}
  air: {kind: fluid, density: air_density, fill: [box: {min: [0, 0.5], max: [1, 1]}]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [1, 1], open: []}
      - polygon: {points: [[0.4, -dp], [1, -dp], [1, rise], [0.4, 0]]}

stages:
  - flow
  - probe: {name: pressure, at: [[0.2, 0], [0.2, 1]], labels: [floor, lid], fields: pressure, every: 0.02}
  - gauge: {name: water_depth, at: [0.2, 0], every: 0.1}
  - gauge: {name: air_depth, at: [0.2, 0], groups: air, every: 0.1}
  - totals: {name: water, of: water, every: 0.1}
  - totals: {name: air, of: air, every: 0.1}
  - fastest: {every: 0.02}
