# Half a disc of water, 3 mm across, stands on a plate.
dimensions: 2
spacing: 0.00015
gravity: [0, -9.81]
end_time: 0.05
groups:
  water:
    kind: fluid
    density: 1000
    fill: [sphere: {center: [0, 0], radius: 0.0015}]
    cut: [box: {min: [-1, -1], max: [1, 0]}]
  plate: {kind: wall, fill: [box: {min: [-0.003, -0.0006], max: [0.003, 0]}]}
stages:
  - viscosity: {kinematic: 5e-5}
  - surface_tension: {between: water, coefficient: 0.072}
  - force: {of: plate, every: 0.001}
  - totals: {name: water}
