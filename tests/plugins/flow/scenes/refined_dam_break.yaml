# A dam breaks into a box that is dry at first, past sections at its edge.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 0.4
refine:
  - box: {min: [0.473, 0], max: [0.8, 0.3]}
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.3, 0.4]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [1.6, 0.6]}]}
stages:
  - section: {name: before, from: [0.458, 0], to: [0.458, 1], direction: [1, 0]}
  - section: {name: "on", from: [0.468, 0], to: [0.468, 1], direction: [1, 0]}
  - section: {name: behind, from: [0.478, 0], to: [0.478, 1], direction: [1, 0]}
  - totals: {name: beyond_before, within: [box: {min: [0.458, -1], max: [2, 2]}]}
  - totals: {name: beyond_on, within: [box: {min: [0.468, -1], max: [2, 2]}]}
  - totals: {name: beyond_behind, within: [box: {min: [0.478, -1], max: [2, 2]}]}
