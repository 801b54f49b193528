# A round log, half as dense as water, lies on the floor under 0.3 m of it.
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: 0.5
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.4, 0.3]}]}
  log: {kind: body, density: 500, fill: [sphere: {center: [0.2, 0.05], radius: 0.05}]}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.4, 0.45]}]}
stages:
  - totals: {name: log, of: log, every: 0.02}
  - force: {name: lift, of: log, every: 0.01}
