# A half-submerged sphere is lifted and let go (Kramer et al. 2021). The run ends before its waves are back from the walls.
version: 1
parameters: {dp: 0.02, lift: 0.03, half_width: 1.5, depth: 0.9, duration: 0.8}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.82]
end_time: duration

groups:
  water: {kind: fluid, density: 998.2, fill: [box: {min: [-half_width, -half_width, -depth], max: [half_width, half_width, 0]}]}
  basin: {kind: wall, fill: [tank: {min: [-half_width, -half_width, -depth], max: [half_width, half_width, 0.1]}]}
  sphere: {kind: body, mass: 7.056, center: [0, 0, lift - 0.0348], fill: [sphere: {center: [0, 0, lift], radius: 0.15}]}

stages:
  - totals: {name: sphere, of: sphere, every: 0.005}
