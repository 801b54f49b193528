# 2000 concrete cubes are dropped on a slope of 1:4 in three layers, and breaking waves then rock them.
version: 1
parameters: {dp: 0.02, side: 0.08, width: 5.6, toe: 2.2, far: 4.6, duration: 6}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: duration

groups:
  water: {kind: fluid, density: 1000, fill: [flood: {from: [1, 1, 0.5], level: 0.5}]}
  flume:
    kind: wall
    fill:
      - tank: {min: [-0.4, 0, 0], max: [far, width, 1.1]}
      - polygon:
          points: [[toe, 0, 0], [far, 0, (far - toe) / 4], [far, 0, (far - toe) / 4 - 5 * dp], [toe + 20 * dp, 0, 0]]
          extrude: [0, width, 0]
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0, 0], max: [0, width, 0.9]}]}
  cubes:
    kind: body
    density: 2300
    friction: 0.6
    fill: [box: {min: [-side / 2, -side / 2, -side / 2], max: [side / 2, side / 2, side / 2]}]
    places: armour.csv

stages:
  - wave_maker: {paddle: paddle, height: 0.2, period: 1.5}
  - poses: {of: cubes, every: 0.1}
