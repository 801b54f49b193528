# A column of water collapses between extrapolated walls.
version: 1
parameters: {a: 0.1, g: 9.81}
dimensions: 2
spacing: a / 8
gravity: [0, -g]
end_time: 0.1

groups:
  water:
    kind: fluid
    density: 1000
    fill:
      - box: {min: [0, 0], max: [a, 1.5 * a]}
  tank:
    kind: wall
    fill:
      - tank: {min: [0, 0], max: [2.5 * a, 1.5 * a]}

stages:
  - wcsph: {sound_speed: 15}
  - artificial_viscosity: {alpha: 0.05}
  - density_diffusion: {delta: 0.1}
  - totals: {name: totals, of: water, every: 0.01}
  - vtk: {every: 0.05, fields: [velocity, acceleration, density, density_rate, pressure, no_slip_velocity]}

test:
  expect:
    - totals.count == 8 * 12 && abs(totals.mass - 1000 * 1.5 * a^2) < 1e-4
    # The walls hold.
    - totals.min_x > 0 && totals.min_y > 0
    # It runs out, but no faster than Ritter's front.
    - last(totals.max_x) > 1.3 * a
    - totals.max_x < a + 2 * sqrt(g * 1.5 * a) * t
    # It gains no energy, beyond the little that its compression held.
    - max(totals.kinetic_energy + totals.potential_energy) < 1.01 * first(totals.potential_energy)
