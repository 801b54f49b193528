# A dam is lifted away, and its lake runs down a made-up valley. The map is in UTM coordinates, and so is the output.
version: 1
parameters: {dp: 1.5, east: 500000, north: 5200000, level: 646, duration: 30}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
domain: {min: [east, north, 600], max: [east + 396, north + 192, 700]}
end_time: duration

groups:
  lake: {kind: fluid, density: 1000, fill: [flood: {from: [east + 80, north + 115, level], level: level}]}
  ground: {kind: wall, fill: [terrain: {file: valley.asc}]}
  dam:
    kind: wall
    fill: [box: {min: [east + 130, north + 55, 620], max: [east + 130 + 4 * dp, north + 170, level + 3]}]
    cut: [terrain: {file: valley.asc}]
    motion: {translation: [0, 0, "45 * smoothstep(0, 3, t)"]}

stages:
  - viscosity: {kinematic: 1e-6, roughness: 0.1}
  - section: {name: village, from: [east + 320, north, 600], to: [east + 320, north + 192, 700], direction: [1, 0, 0], every: 0.5}
  - gauge: {name: depth, at: [east + 320, north + 86, 617.2], every: 0.5}
  - vtk: {every: duration / 60}
