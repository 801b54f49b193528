# A mound of gravel slides down a slope of 35 degrees into a lake, and raises a wave.
version: 1
parameters: {dp: 0.5, rise: tan(radians(35)), duration: 10}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: duration

groups:
  lake: {kind: fluid, density: 1000, fill: [box: {min: [-8, -12, 0], max: [30, 12, 4]}]}
  basin: {kind: wall, fill: [tank: {min: [-24, -12, 0], max: [30, 12, 20]}]}
  hill:
    kind: wall
    friction: 0.35
    fill:
      - polygon: {points: [[0, -12, 0], [-24, -12, 24 * rise], [-24, -12, 0]], extrude: [0, 24, 0]}
  gravel:
    kind: soil
    density: 2000
    youngs_modulus: 20e6
    poisson_ratio: 0.3
    friction_angle: 30
    # What lies in the hill is left out.
    fill: [sphere: {center: [-16, 0, 16 * rise - 1.5], radius: 6}]

stages:
  - gauge: {name: waves, at: [[8, 0, 0], [20, 0, 0]], labels: [near, far], every: 0.05}
  - totals: {name: slide, of: gravel, every: 0.05}
  - vtk: {groups: [lake, gravel, hill], every: duration / 50}
