# Still water on a slope. At one edge of the box, it is only seven coarse spacings deep.
version: 1
dimensions: 2
spacing: 0.02
gravity: [0, -9.81]
end_time: 8
refine: [box: {min: [0.3, -0.1], max: [0.62, 0.5]}]
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.9, 0.3]}]}
  tank:
    kind: wall
    fill: [tank: {min: [0, 0], max: [0.9, 0.4]}, polygon: {points: [[0.1, 0], [0.9, 0], [0.9, 0.24]]}]
stages:
  - totals: {every: 0.1}
