# A cylinder in a channel (Schaefer and Turek 1996). Re is 20 with a peak of 0.3 m/s, and 100 with 1.5 m/s.
version: 1
parameters: {dp: 0.01, peak: 1.5, duration: 6, height: 0.41, length: 2.2, outflow_pressure: 0}
dimensions: 2
spacing: dp
end_time: duration

groups:
  fluid:
    kind: fluid
    density: 1
    fill:
      - box: {min: [0, 0], max: [length, height]}
    initial:
      velocity: [4 * peak * y * (height - y) / height^2, 0]
      pressure: outflow_pressure
  channel:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [length, height], open: []}
  cylinder:
    kind: wall
    fill:
      - sphere: {center: [0.2, 0.2], radius: 0.05}

stages:
  - flow
  - viscosity: {kinematic: 0.001}
  - inlet:
      from: [0, 0]
      to: [0, height]
      direction: [1, 0]
      velocity: [4 * peak * y * (height - y) / height^2, 0]
  - outlet: {from: [length, 0], to: [length, height], direction: [1, 0], pressure: outflow_pressure}
  - force: {name: force, of: cylinder, every: duration / 4000}
  - probe:
      name: pressure
      at: [[0.15, 0.2], [0.25, 0.2]]
      labels: [front, back]
      fields: pressure
      every: duration / 500
