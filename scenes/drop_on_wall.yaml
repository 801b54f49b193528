# A drop of water, 3 mm across, lands on a plate. The plate repels water on the left and draws it on the right.
version: 1
parameters: {dp: 0.0001}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 0.06

groups:
  water:
    kind: fluid
    density: 1000
    fill: [sphere: {center: [0, 0.0018], radius: 0.0015}]
    initial: {velocity: [0, -0.1]}
  plate: {kind: wall, fill: [box: {min: [-0.004, -4 * dp], max: [0.01, 0]}]}

stages:
  - viscosity: {kinematic: 1e-6}
  - surface_tension: {between: water, coefficient: 0.072, contact_angle: "radians(x < 0 ? 120 : 60)"}
  - totals: {every: 0.001}
  - vtk: {every: 0.001}

test: {steps: 100}
