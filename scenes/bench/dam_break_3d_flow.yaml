# A case of `sphagnum bench`: bench_dam_break_3d.yaml under `flow`, at the same sound speed.
version: 1
parameters: {dp: 0.01, duration: 0.5}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: duration

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0, 0], max: [0.4, 0.67, 0.3]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0, 0], max: [1.6, 0.67, 0.6]}

stages:
  - flow: {sound_speed: 20 * sqrt(9.81 * 0.3)}
  - totals: {name: totals, of: water, every: 0.1}
