# A slug of water swings on a closed pocket of air, in an upright pipe that is open at the top.
# Water on air is unstable, and after two periods it begins to run down the wall.
version: 1
parameters: {dp: 0.02, pocket: 0.4, slug: 0.4, duration: 0.45}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: duration

groups:
  water:
    kind: fluid
    density: 1000
    fill: [box: {min: [0, pocket], max: [0.2, pocket + slug]}]
    initial: {velocity: [0, 0.2]}
  air: {kind: fluid, density: 1.2, sound_speed: 343, exponent: 1.4, fill: [box: {min: [0, 0], max: [0.2, pocket]}]}
  pipe: {kind: wall, fill: [tank: {min: [0, 0], max: [0.2, pocket + slug + 0.2]}]}

stages:
  - flow
  - totals: {name: water, of: water, every: 0.002}
  - probe: {name: pocket, at: [0.1, pocket / 2], fields: pressure, every: 0.002}
