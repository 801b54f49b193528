# Fluid between two cylinders, of which the inner one turns, at Re 10. It starts with the exact velocity, A r + B / r.
version: 1
parameters: {dp: 0.025, inner: 0.5, outer: 1, spin: 2, B: spin * inner^2 * outer^2 / (outer^2 - inner^2), A: -B / outer^2}
dimensions: 2
spacing: dp
end_time: 5

groups:
  fluid:
    kind: fluid
    density: 1
    fill:
      - sphere: {center: [0, 0], radius: outer}
    initial: {velocity: ["-y * (A + B / (x^2 + y^2))", "x * (A + B / (x^2 + y^2))"]}
  rotor:
    kind: wall
    fill:
      - sphere: {center: [0, 0], radius: inner}
    motion: {rotation: {center: [0, 0], angle: spin * t}}
  case:
    kind: wall
    fill:
      - sphere: {center: [0, 0], radius: outer + 4 * dp}
    cut:
      - sphere: {center: [0, 0], radius: outer}

stages:
  - flow
  - viscosity: {kinematic: 0.05}
  - probe: {name: profile, at: [inner + 0.025, 0], to: [outer - 0.025, 0], count: 19, fields: velocity, every: 0.05}
  - force: {name: load, of: case, about: [0, 0], every: 0.01}
