# Dyed water is pumped through a flume, whose tailwater is a little low.
version: 1
parameters: {depth: 0.08, length: 0.24, speed: 0.43}
dimensions: 2
spacing: depth / 8
gravity: [0, -9.81]
end_time: 0.07
plugins: [../../scenes/dye.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [length, depth]}
    initial: {velocity: [speed, 0]}
  flume:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [length, 1.5 * depth]}

stages:
  - wcsph: {sound_speed: 10}
  - density_diffusion
  - dye: {diffusivity: 1e-3}
  - inlet:
      from: [0, 0]
      to: [0, 1.5 * depth]
      direction: [1, 0]
      velocity: [speed, 0]
      level: depth
      fields: {dye: y / depth}
  - outlet: {from: [length, 0], to: [length, 1.5 * depth], direction: [1, 0], level: 0.95 * depth}
  - totals: {name: water}
  - checkpoint

test:
  expect:
    # Three rows have come in, the last perhaps not yet in a batch.
    - last(inlet.count_in) >= 16 && last(inlet.count_in) <= 24
    - last(water.count) - first(water.count) == last(inlet.count_in) - last(outlet.count_out)
