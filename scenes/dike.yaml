# An irregular sea runs over a smooth dike of 1:3, and falls into a basin. The paddle absorbs what the dike reflects.
version: 1
parameters:
  dp: 0.02
  depth: 0.5
  height: 0.14
  period: 1.7
  freeboard: 0.14
  duration: 30
  toe: 7
  crest: toe + 3 * (depth + freeboard)
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [flood: {from: [1, 0.1], level: depth}]}
  flume: {kind: wall, fill: [tank: {min: [-0.6, 0], max: [crest + 1.5, 1.3]}]}
  dike:
    kind: wall
    fill: [polygon: {points: [[toe, 0], [crest, depth + freeboard], [crest + 0.1, depth + freeboard], [crest + 0.1, 0]]}]
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, 1]}]}

stages:
  - wave_maker: {paddle: paddle, spectrum: jonswap, height: height, period: period, at: [toe, 0], absorb: true}
  - gauge: {name: gauges, at: [[toe - 4, 0], [toe - 2, 0], [toe - 1.6, 0], [toe - 1.35, 0], [toe - 0.7, 0]], every: period / 25}
  - runup: {on: dike, every: 0.25}
  - section: {name: overtopping, from: [crest + 0.1, depth], to: [crest + 0.1, 3], direction: [1, 0], every: 0.5}
  - totals: {name: caught, within: [box: {min: [crest + 0.1, 0], max: [crest + 1.5, 3]}], every: 0.5}
  - vtk: {every: duration / 100}
