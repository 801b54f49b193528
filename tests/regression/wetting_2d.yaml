# A drop of water spreads on a slanted plate under air, and traps a bubble of stiff gas.
version: 1
dimensions: 2
spacing: 0.0002
gravity: [0, -9.81]
end_time: 0.0006

groups:
  bubble:
    kind: fluid
    density: 2
    sound_speed: 20
    exponent: 1.4
    fill: [sphere: {center: [0.00403, 0.0017], radius: 0.0006}]
  water: {kind: fluid, density: 1000, fill: [sphere: {center: [0.00403, 0.0009], radius: 0.0023}], cut: [box: {min: [-1, -1], max: [1, 0]}]}
  air: {kind: fluid, density: 1.2, fill: [box: {min: [0, 0], max: [0.008, 0.0044]}]}
  box:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [0.008, 0.0044], open: []}
      - polygon: {points: [[0, -0.0002], [0.008, -0.0002], [0.008, 0.0011], [0, 0.0001]]}

stages:
  - flow
  - viscosity: {kinematic: 2e-5}
  - surface_tension: {between: [water, air], coefficient: 0.072, contact_angle: radians(60)}
  - surface_tension: {between: [bubble, water], coefficient: 0.05}
