# A case of `sphagnum bench`: wave_flume.yaml of release 0.1, without its frames.
version: 1
parameters: {dp: 0.025, depth: 0.5, length: 8}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 20

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [length, depth]}
  flume:
    kind: wall
    fill:
      - tank: {min: [-0.5, 0], max: [length, depth + 0.25]}
  paddle:
    kind: wall
    fill:
      - box: {min: [-4 * dp, 0], max: [0, depth + 0.25]}
  raft:
    kind: body
    density: 500
    fill:
      - box: {min: [2.5, depth - 0.1], max: [3.1, depth + 0.1]}

stages:
  - wcsph: {sound_speed: 10 * sqrt(9.81 * depth), smoothing_ratio: 2}
  - artificial_viscosity: {alpha: 0.01, from: water}
  - density_diffusion
  - wave_maker: {paddle: paddle, spectrum: jonswap, height: 0.1, period: 1.5, seed: 1}
  - absorber: {at: [length - 3, 0], length: 3}
  - gauge: {name: gauges, at: [[1.5, 0], [4.5, 0]], every: 0.02}
  - totals: {name: raft, of: raft, every: 0.02}
