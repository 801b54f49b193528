# Five chains hang from one frame, with more and more of their length off the bed.
version: 1
parameters: {dp: 0.02}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 2

chain: &chain
  of: frame
  at: [0, 0.423]
  length: 1.455
  mass_per_length: 0.0607
  diameter: 0.003656
  axial_stiffness: 29
  water: {density: 1000, level: 0.5}
  every: 0.1

groups:
  frame: {kind: wall, fill: [box: {min: [0, 0.423], max: [0.1, 0.523]}]}

stages:
  - mooring: {<<: *chain, name: span_1200, anchor: [-1.2, 0]}
  - mooring: {<<: *chain, name: span_1250, anchor: [-1.25, 0]}
  - mooring: {<<: *chain, name: span_1325, anchor: [-1.325, 0]}
  - mooring: {<<: *chain, name: span_1400, anchor: [-1.4, 0]}
  - mooring: {<<: *chain, name: span_1450, anchor: [-1.45, 0]}
