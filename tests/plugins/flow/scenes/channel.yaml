# Poiseuille's flow at Re 10 between an inlet and an outlet, both of given pressure, in a channel that is turned by `turn`.
parameters: {dp: 0.005, turn: 0, added: 0, H: 0.1, L: 0.15, nu: 1e-3, U: 0.1, drop: 8000 * nu * L * U / H^2, c: cos(turn), s: sin(turn), T: 4 * dp}
dimensions: 2
spacing: dp
end_time: 4
groups:
  water:
    kind: fluid
    density: 1000
    fill: [cylinder: {from: [-H / 2 * s, H / 2 * c], to: [L * c - H / 2 * s, L * s + H / 2 * c], radius: H / 2}]
    initial:
      velocity: [4 * U * c * (y * c - x * s) * (H - y * c + x * s) / H^2, 4 * U * s * (y * c - x * s) * (H - y * c + x * s) / H^2]
      pressure: added + drop * (1 - (x * c + y * s) / L)
  pipe:
    kind: wall
    fill: [cylinder: {from: [-T * c - H / 2 * s, -T * s + H / 2 * c], to: [(L + T) * c - H / 2 * s, (L + T) * s + H / 2 * c], radius: H / 2 + T}]
    cut: [cylinder: {from: [-c - H / 2 * s, -s + H / 2 * c], to: [c - H / 2 * s, s + H / 2 * c], radius: H / 2}]
stages:
  - viscosity: {kinematic: nu}
  - inlet: {from: [0, 0], to: [-H * s, H * c], direction: [c, s], pressure: added + drop, every: 1}
  - outlet: {from: [L * c, L * s], to: [L * c - H * s, L * s + H * c], direction: [c, s], pressure: added, every: 1}
  - probe: {at: [L / 2 * c - H / 2 * s, L / 2 * s + H / 2 * c], fields: velocity, every: 0.05}
