# Taylor and Green's vortices drift through a periodic square, and stir a patch of dye.
version: 1
parameters: {dp: 0.02, reynolds: 100, k: 2 * pi, drift: 0, diffusivity: 0.0002, duration: 2}
dimensions: 2
spacing: dp
end_time: duration
periodic: {x: [0, 1], y: [0, 1]}
plugins: [../dye.yaml, vortex_error.yaml]

groups:
  fluid:
    kind: fluid
    density: 1
    fill:
      - box: {min: [0, 0], max: [1, 1]}
    initial:
      velocity: [drift - cos(k * x) * sin(k * y), sin(k * x) * cos(k * y)]
      pressure: -(cos(2 * k * x) + cos(2 * k * y)) / 4
      dye: exp(-((x - 0.25)^2 + (y - 0.45)^2) / 0.1^2)

stages:
  - flow
  - viscosity: {kinematic: 1 / reynolds}
  - dye: {diffusivity: diffusivity}
  - vortex_error: {drift: drift, decay: 2 * k^2 / reynolds, every: 0.05}
  - totals: {name: fluid, fields: dye, every: 0.05}
