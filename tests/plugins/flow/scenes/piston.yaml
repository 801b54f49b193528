# A steel piston rests on water in a cylinder.
dimensions: 2
spacing: 0.005
gravity: [0, -9.81]
end_time: 0.2
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.103, 0.1]}]}
  cylinder: {kind: wall, fill: [tank: {min: [0, 0], max: [0.103, 0.25]}]}
  piston: {kind: body, density: 7800, fill: [box: {min: [0, 0.1], max: [0.103, 0.2]}], lock: [x]}
stages:
  - totals: {name: piston, of: piston, every: 0.005}
