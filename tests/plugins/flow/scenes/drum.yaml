# A full drum turns as a whole with its oil.
parameters: {dp: 0.008}
dimensions: 2
spacing: dp
end_time: 0.5
groups:
  oil: {kind: fluid, density: 1000, fill: [sphere: {center: [0, 0], radius: 0.1}], initial: {velocity: [-5 * y, 5 * x]}}
  drum:
    kind: wall
    fill: [sphere: {center: [0, 0], radius: 0.1 + 4 * dp}]
    cut: [sphere: {center: [0, 0], radius: 0.1}]
    motion: {rotation: {center: [0, 0], angle: 5 * t}}
stages:
  - viscosity: {kinematic: 0.002}
  - force: {name: load, of: drum, every: 0.01}
