# Half a disc on a wall, with no weight, becomes a cap that meets the wall at the contact angle. `slant` turns the wall.
version: 1
parameters: {dp: 0.04, angle: 45, slant: 0, kinematic: 0.1, outer_density: 1, duration: 10, c: cos(radians(slant)), s: sin(radians(slant))}
dimensions: 2
spacing: dp
end_time: duration
plugins: [fastest.yaml]

groups:
  drop: {kind: fluid, density: 1, fill: [sphere: {center: [0, 0], radius: 0.5}]}
  outer: {kind: fluid, density: outer_density, fill: [box: {min: [-1.2, -0.6], max: [1.2, 1.2]}]}
  box:
    kind: wall
    fill:
      - tank: {min: [-1.2, -0.6], max: [1.2, 1.2], open: []}
      - polygon: {points: [[-1.2, -0.6 - dp], [1.2, -0.6 - dp], [1.2, 1.2 * s / c], [-1.2, -1.2 * s / c]]}

stages:
  - flow
  - viscosity: {kinematic: kinematic}
  - surface_tension: {between: [drop, outer], coefficient: 1, contact_angle: radians(angle)}
  - totals: {name: drop, of: drop, every: 0.1}
  - fastest: {every: 0.1}
