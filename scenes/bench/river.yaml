# A case of `sphagnum bench`: river.yaml of release 0.1, without its frames.
version: 1
parameters: {dp: 0.02, length: 1.2, width: 0.44, depth: 0.14, speed: 0.4}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 2
plugins: [../dye.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [length, width, depth]}
    initial: {velocity: [speed, 0, 0]}
  banks:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [length, width, 0.24]}
  pier:
    kind: wall
    fill:
      - mesh: {file: ../pier.obj, rotate: {z: 0.15}, translate: [0.5, 0.14, 0]}
  raft:
    kind: body
    density: 500
    fill:
      - box: {min: [0.1, 0.26, depth - 0.04], max: [0.22, 0.36, depth + 0.04]}
    initial: {velocity: [speed, 0, 0]}

stages:
  - wcsph: {sound_speed: 12}
  - density_diffusion
  - artificial_viscosity: {alpha: 0.02}
  - inlet:
      from: [0, 0, 0]
      to: [0, width, 0.24]
      direction: [1, 0, 0]
      velocity: [speed, 0, 0]
      level: depth
      fields: {dye: "abs(y - 0.14) < 0.04"}
      every: 0.05
  - outlet: {from: [length, 0, 0], to: [length, width, 0.24], direction: [1, 0, 0], level: depth, every: 0.05}
  - shifting
  - dye: {diffusivity: 1e-4}
  - probe: {name: wake, at: [0.7, 0.14, depth / 2], fields: [velocity, dye], every: 0.05}
  - force: {name: load, of: pier, every: 0.05}
  - totals: {name: raft, of: raft, every: 0.05}
