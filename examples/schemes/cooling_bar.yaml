# A wave of temperature in a periodic bar. Each step of backward Euler divides it by 1 + diffusivity k^2 dt.
version: 1
parameters: {tolerance: 1e-5}
dimensions: 2
spacing: 0.02
end_time: 1
periodic: {x: [0, 1], y: [0, 0.2]}
plugins: [implicit_heat.yaml]

groups:
  bar:
    kind: points
    fill:
      - box: {min: [0, 0], max: [1, 0.2]}
    initial:
      temperature: sin(2 * pi * x)

stages:
  - implicit_heat: {time_step: 0.1, diffusivity: 0.02, tolerance: tolerance, name: iteration, every: step}
  - vtk: {every: 0.1}
