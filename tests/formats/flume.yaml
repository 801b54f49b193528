# Format 1 of checkpoints and of baselines was recorded from this scene. Every later version must open them, so
# nothing in this folder may change; a new format gets a scene of its own.
version: 1
parameters: {depth: 0.08, length: 0.2, duration: 0.04, alpha: 0.02, frames: 0.01, saves: 0.015}
dimensions: 2
spacing: 0.01
gravity: [0, -9.81]
end_time: duration
plugins: [dye.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [length, depth]}
    initial: {velocity: [0.5, 0]}
  raft:
    kind: body
    density: 500
    fill:
      - box: {min: [0.06, depth - 0.02], max: [0.12, depth + 0.02]}
    lock: [x]
  flume:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [length, 2 * depth]}

stages:
  - wcsph: {sound_speed: 12}
  - artificial_viscosity: {alpha: alpha}
  - density_diffusion
  - dye: {diffusivity: 1e-3}
  - inlet:
      from: [0, 0]
      to: [0, 2 * depth]
      direction: [1, 0]
      velocity: [0.5, 0]
      level: depth
      fields: {dye: y / depth}
      every: frames
  - outlet: {from: [length, 0], to: [length, 2 * depth], direction: [1, 0], level: depth}
  - totals: {name: raft, of: raft, every: frames / 3}
  - probe: {name: dye, at: [0.01, 0.04], fields: [dye], every: frames}
  - vtk: {every: frames}
  - checkpoint: {every: saves}
