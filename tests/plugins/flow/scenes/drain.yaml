# A tank 0.2 m wide drains through a slot 0.024 m wide in its floor.
dimensions: 2
spacing: 0.003
gravity: [0, -9.81]
end_time: 0.4
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.2, 0.15]}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.2, 0.18]}]}
stages:
  - outlet: {center: [0.099, 0], radius: 0.012, direction: [0, -1]}
  - totals: {name: water, every: 0.2}
