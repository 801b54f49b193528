# sessile_drop.yaml with nothing around the drop.
version: 1
parameters: {dp: 0.04, angle: 45, slant: 0, kinematic: 0.1, duration: 10, c: cos(radians(slant)), s: sin(radians(slant))}
dimensions: 2
spacing: dp
end_time: duration
plugins: [fastest.yaml]

groups:
  drop: {kind: fluid, density: 1, fill: [sphere: {center: [0, 0], radius: 0.5}]}
  floor:
    kind: wall
    fill:
      - polygon: {points: [[-1.2, -0.8], [1.2, -0.8], [1.2, 1.2 * s / c], [-1.2, -1.2 * s / c]]}

stages:
  - flow
  - viscosity: {kinematic: kinematic}
  - surface_tension: {between: drop, coefficient: 1, contact_angle: radians(angle)}
  - totals: {name: drop, of: drop, every: 0.1}
  - fastest: {every: 0.1}
