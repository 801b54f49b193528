# The fairlead of the line in driven_line.txt is driven round an ellipse.
version: 1
parameters: {dp: 0.5, surge: 2, heave: 1, period: 8}
dimensions: 3
spacing: dp
gravity: [0, 0, -9.81]
end_time: 5 * period

groups:
  driver:
    kind: wall
    fill: [box: {min: [0, -1, -5], max: [2, 1, -3]}]
    motion:
      translation:
        - surge * smoothstep(0, period, t) * sin(2 * pi * t / period)
        - 0
        - heave * smoothstep(0, period, t) * cos(2 * pi * t / period)

stages:
  - mooring: {of: driver, file: driven_line.txt, every: 0.02}
