# The first of Hysing's two bubbles (2009). The second has gas_density: 1, gas_viscosity: 0.1 and tension: 1.96.
version: 1
parameters: {dp: 0.025, gas_density: 100, gas_viscosity: 1, tension: 24.5, duration: 3}
dimensions: 2
spacing: dp
gravity: [0, -0.98]
end_time: duration
plugins: [outline.yaml]

groups:
  bubble: {kind: fluid, density: gas_density, fill: [sphere: {center: [0.5, 0.5], radius: 0.25}]}
  liquid: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [1, 2]}]}
  ends:
    kind: wall
    fill:
      - box: {min: [-4 * dp, -4 * dp], max: [1 + 4 * dp, 0]}
      - box: {min: [-4 * dp, 2], max: [1 + 4 * dp, 2 + 4 * dp]}
  sides:
    kind: wall
    fill:
      - box: {min: [-4 * dp, 0], max: [0, 2]}
      - box: {min: [1, 0], max: [1 + 4 * dp, 2]}

stages:
  - flow
  - viscosity: {groups: liquid, from: [fluid, ends], kinematic: 10 / 1000}
  - viscosity: {groups: bubble, from: [fluid, ends], kinematic: gas_viscosity / gas_density}
  - surface_tension: {between: [bubble, liquid], coefficient: tension}
  - totals: {name: bubble, of: bubble, every: 0.02}
  - outline: {groups: bubble, from: liquid, every: 0.02}
