# A pontoon on two chains shelters the water behind it. Compare the gauges `seaward` and `lee`.
version: 1
parameters: {dp: 0.02, depth: 0.6, height: 0.1, period: 1.2, duration: 20}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

chain: &chain {of: pontoon, length: 1.6, mass_per_length: 3, diameter: 0.022, axial_stiffness: 2e4, every: 0.02}

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [9, depth]}]}
  flume: {kind: wall, fill: [tank: {min: [-0.4, 0], max: [9, depth + 0.3]}]}
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, depth + 0.3]}]}
  pontoon: {kind: body, density: 520, fill: [box: {min: [3.7, depth - 0.16], max: [4.3, depth + 0.12]}]}

stages:
  - wave_maker: {paddle: paddle, height: height, period: period, absorb: true}
  - absorber: {at: [6.8, 0], length: 2.2}
  - mooring: {<<: *chain, name: seaward_chain, at: [3.7, depth - 0.16], anchor: [2.22, 0]}
  - mooring: {<<: *chain, name: lee_chain, at: [4.3, depth - 0.16], anchor: [5.78, 0]}
  - totals: {name: pontoon, of: pontoon, every: 0.02}
  - gauge: {name: seaward, at: [[2, 0], [2.2, 0], [2.55, 0]], every: 0.02}
  - gauge: {name: lee, at: [6, 0], every: 0.02}
  - vtk: {every: duration / 100}
