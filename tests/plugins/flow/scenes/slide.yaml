# A patch of inviscid water on a slope of 1:n. The scene and its gravity are turned by `turn`.
parameters: {dp: 0.01, n: 3, turn: 0, speed: 0, duration: 0.8, H: 0.06, a: atan(1 / n), c: cos(a - turn), s: sin(a - turn)}
dimensions: 2
spacing: dp
gravity: [9.81 * sin(turn), -9.81 * cos(turn)]
end_time: duration
groups:
  water:
    kind: fluid
    density: 1000
    fill: [polygon: {points: [[0, 0], [0.6 * c, -0.6 * s], [0.6 * c + H * s, -0.6 * s + H * c], [H * s, H * c]]}]
    initial: {pressure: 9810 * cos(a) * (H - x * s - y * c), velocity: [speed * c, -speed * s]}
  slope:
    kind: wall
    fill: [cylinder: {from: [-1.5 * c - 2.5 * dp * s, 1.5 * s - 2.5 * dp * c], to: [3 * c - 2.5 * dp * s, -3 * s - 2.5 * dp * c], radius: 2.5 * dp}]
stages:
  - totals: {name: water, every: 0.1}
