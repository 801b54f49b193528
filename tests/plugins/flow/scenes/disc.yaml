# A dry disc rolls down a ramp for a second.
parameters: {dp: 0.01, a: radians(10), R: 0.1}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 1
groups:
  ramp: {kind: wall, fill: [polygon: {points: [[-0.2, 0.2 * tan(a)], [2, -2 * tan(a)], [2, -2 * tan(a) - 0.05], [-0.2, 0.2 * tan(a) - 0.05]]}]}
  disc: {kind: body, density: 2000, friction: 0.5, fill: [sphere: {center: [R * sin(a), R * cos(a)], radius: R}]}
stages:
  - totals: {name: disc, of: disc, every: 0.05}
