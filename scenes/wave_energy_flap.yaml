# Waves rock a buoyant flap that is hinged on the floor. Its damper is the generator: see `power` in hinge.csv.
version: 1
parameters: {dp: 0.02, depth: 0.5, height: 0.1, period: 1.5, damping: 40, duration: 15, rows: 0.02}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [8, depth]}]}
  flume: {kind: wall, fill: [tank: {min: [-0.4, 0], max: [8, 0.8]}]}
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, 0.8]}]}
  flap:
    kind: body
    density: 400
    fill: [box: {min: [3.96, 0.06], max: [4.04, 0.6]}, sphere: {center: [4, 0.06], radius: 0.04}]

stages:
  - wave_maker: {paddle: paddle, height: height, period: period, absorb: true}
  - absorber: {at: [5.2, 0], length: 2.8}
  - hinge: {of: flap, at: [4, 0.06], damping: damping, limits: [-pi / 3, pi / 3], every: rows}
  - force: {name: load, of: flap, about: [4, 0.06], every: rows}
  - totals: {name: flap, of: flap, every: rows}
  - gauge: {name: gauges, at: [[2, 0], [2.3, 0], [2.8, 0]], every: 0.02}
  - vtk: {every: duration / 100}
