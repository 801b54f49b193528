# A free pillar of soil in 3-D, which its own weight crushes if it is high enough.
version: 1
parameters: {cohesion: 3000, friction: 20}
dimensions: 3
spacing: 0.05
gravity: [0, 0, -9.81]
end_time: 0.6

groups:
  pillar:
    kind: soil
    density: 2000
    youngs_modulus: 3e6
    poisson_ratio: 0.3
    friction_angle: friction
    cohesion: cohesion
    fill: [cylinder: {from: [0, 0, 0], to: [0, 0, 0.8], radius: 0.2}]
  floor: {kind: wall, friction: 0, fill: [box: {min: [-0.7, -0.7, -0.15], max: [0.7, 0.7, 0]}]}

stages:
  - totals: {fields: displacement, every: 0.1}
