# A cylinder that has fallen freely enters still water (Greenhow and Lin 1983).
version: 1
parameters: {dp: 0.005, density: 500, diameter: 0.11, depth: 0.3, speed: 2.955}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 0.2

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [1, depth]}
  cylinder:
    kind: body
    density: density
    fill:
      - sphere: {center: [0.5, depth + diameter / 2], radius: diameter / 2}
    initial: {velocity: [0, -speed]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [1, 2 * depth]}

stages:
  - flow
  - totals: {name: cylinder, of: cylinder, every: 0.001}
