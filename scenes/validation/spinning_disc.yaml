# A free elastic disc spins for ten turns.
version: 1
parameters: {dp: 0.005, spin: 20, turns: 10}
dimensions: 2
spacing: dp
end_time: turns * 2 * pi / spin
plugins: [angular_momentum.yaml]

groups:
  disc:
    kind: elastic
    density: 1000
    youngs_modulus: 2e6
    poisson_ratio: 0.3
    fill: [sphere: {center: [0, 0], radius: 0.1}]
    initial: {velocity: [-spin * y, spin * x]}

stages:
  - angular_momentum: {every: 0.01}
  - probe: {name: middle, at: [0, 0], follow: disc, fields: stress, every: 0.0005}
  - totals: {fields: von_mises, every: 0.0005}
