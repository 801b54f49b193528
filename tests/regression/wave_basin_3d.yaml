# A flap starts a sea along -y, far from the origin, and an absorber takes it up.
version: 1
parameters: {east: 5e5, north: 5e6}
dimensions: 3
spacing: 0.02
gravity: [0, 0, -9.81]
end_time: 0.1
periodic: {x: [east, east + 0.14]}

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [east, north - 0.24, 0], max: [east + 0.14, north, 0.12]}
  basin:
    kind: wall
    fill:
      - tank: {min: [east, north - 0.24, 0], max: [east + 0.14, north + 0.12, 0.14]}
  paddle:
    kind: wall
    fill:
      - box: {min: [east, north, 0], max: [east + 0.14, north + 0.06, 0.18]}

stages:
  - wcsph: {sound_speed: 10}
  - density_diffusion
  - wave_maker:
      {paddle: paddle, type: flap, direction: [0, -1, 0], spectrum: jonswap, seed: 7, height: 0.02, period: 0.6, ramp: 0.15}
  - absorber: {at: [east, north - 0.08, 0], direction: [0, -1, 0], length: 0.16}
  - totals: {name: water}
