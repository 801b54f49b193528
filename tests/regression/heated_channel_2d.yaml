# In double precision: a force drives water along a closed channel, whose floor warms it.
version: 1
parameters: {depth: 0.1, push: 2, lift: 3, g: 9.81}
dimensions: 2
precision: double
spacing: depth / 10
gravity: [0, -g]
end_time: 0.04
periodic: {x: [0, depth]}
plugins: [../../scenes/heat_conduction.yaml, ../../scenes/buoyancy.yaml]

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [depth, depth]}
    initial: {temperature: 300 + 5 * sin(2 * pi * x / depth)}
  plates:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [depth, depth], open: []}
    initial: {temperature: "y < 0 ? 310 : 300"}

stages:
  - wcsph: {sound_speed: 10, background_pressure: 500}
  - body_force: {acceleration: [push, lift]}
  - heat_conduction: {diffusivity: 1e-3, from: [water, plates]}
  - buoyancy: {expansion: 0.01, reference: 300}
  - totals: {name: totals, of: water, every: 0.01}

test:
  expect:
    # With no viscosity, the walls take next to none of the momentum.
    - abs(totals.momentum_x - totals.mass * push * t) <= 0.01 * totals.mass * push * t
    - totals.min_y > 0 && totals.max_y < depth
