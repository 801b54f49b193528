# No fluid: grains from a file collide in a harmonic trap, while free copies of them fall out of the domain.
version: 1
parameters: {omega: 20, g: 9.81}
dimensions: 3
gravity: [0, 0, -g]
end_time: pi / omega
domain: {min: [-1, -1, -0.25], max: [1, 1, 1]}
plugins: [../../scenes/soft_spheres.yaml]

groups:
  grains:
    kind: points
    fill:
      - points: {file: grains.csv}
  stray:
    kind: points
    fill:
      - points: {file: grains.csv}
    initial: {velocity: [0, 0, -1]}

stages:
  - integrate: {time_step: 1e-4}
  - body_force: {groups: [grains], potential: omega^2 * (x^2 + y^2 + z^2) / 2}
  - soft_spheres: {groups: [grains], diameter: 0.04, young_modulus: 2e7, restitution: 0.6}
  - totals: {name: totals, of: grains, every: 0.01}
  - totals: {name: strays, of: stray}

test:
  expect:
    # Collisions cannot change how the centre of mass swings.
    - abs(totals.center_x - first(totals.center_x) * cos(omega * t)) < 1e-4
    - abs(totals.center_z + g / omega^2 - (first(totals.center_z) + g / omega^2) * cos(omega * t)) < 1e-4
    # A stray falls by 0.278 m, so those that start below 0.028 m leave.
    - first(strays.count) == 6 && last(strays.count) == 2
