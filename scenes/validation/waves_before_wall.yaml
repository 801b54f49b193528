# An absorbing piston sends regular waves against a wall. The gauges span one wavelength.
version: 1
parameters: {dp: 0.01, depth: 0.5, height: 0.04, period: 1.5, wavelength: 2.826, wavelengths: 2, periods: 60}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: periods * period

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [wavelengths * wavelength, depth]}]}
  flume: {kind: wall, fill: [tank: {min: [-0.3, 0], max: [wavelengths * wavelength, depth + 0.15]}]}
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, depth + 0.15]}]}

stages:
  - wave_maker: {paddle: paddle, height: height, period: period, absorb: true}
  - gauge: {name: gauges, at: [0.5 * wavelength, 0], to: [1.5 * wavelength, 0], count: 9, every: period / 30}
  - gauge: {name: wall, at: [wavelengths * wavelength, 0], every: period / 30}
