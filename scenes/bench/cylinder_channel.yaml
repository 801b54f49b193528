# A case of `sphagnum bench`: validation/cylinder_channel.yaml of release 0.1, without its frames.
version: 1
parameters: {dp: 0.01, peak: 1.5, duration: 6, height: 0.41, length: 2.2}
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
      pressure: peak^2
  channel:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [length, height], open: []}
  cylinder:
    kind: wall
    fill:
      - sphere: {center: [0.2, 0.2], radius: 0.05}

stages:
  # Beside the cylinder the flow is 1.4 times the peak.
  - wcsph: {sound_speed: 14 * peak}
  - viscosity: {kinematic: 0.001}
  - density_diffusion
  - shifting
  - inlet:
      from: [0, 0]
      to: [0, height]
      direction: [1, 0]
      velocity: [4 * peak * y * (height - y) / height^2, 0]
  # Its pressure keeps the wake from tearing open.
  - outlet: {from: [length, 0], to: [length, height], direction: [1, 0], pressure: peak^2}
  - force: {name: force, of: cylinder, every: duration / 4000}
  - probe:
      name: pressure
      at: [[0.15, 0.2], [0.25, 0.2]]
      labels: [front, back]
      fields: pressure
      every: duration / 500
