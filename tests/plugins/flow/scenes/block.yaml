# A dry block slides down a ramp.
parameters: {dp: 0.01, a: pi / 6, friction: 0.1, gap: 0.3 * dp}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 0.5
groups:
  ramp:
    kind: wall
    fill: [cylinder: {from: [-0.2 * cos(a) - 0.03 * sin(a), 0.2 * sin(a) - 0.03 * cos(a)], to: [cos(a) - 0.03 * sin(a), -sin(a) - 0.03 * cos(a)], radius: 0.03}]
  block:
    kind: body
    density: 2000
    friction: friction
    fill: [cylinder: {from: [-0.1 * cos(a) + (0.03 + gap) * sin(a), 0.1 * sin(a) + (0.03 + gap) * cos(a)], to: [0.1 * cos(a) + (0.03 + gap) * sin(a), -0.1 * sin(a) + (0.03 + gap) * cos(a)], radius: 0.03}]
stages:
  - totals: {name: block, of: block, every: 0.05}
