# An absorbing piston sends 200 waves of a JONSWAP sea against a wall. The gauges stand five wavelengths from it.
version: 1
parameters: {dp: 0.0125, depth: 0.5, height: 0.08, period: 1.5, wavelength: 2.826, waves: 200}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
# The mean period is 0.86 of the peak's, and the sea takes 20 s to arrive.
end_time: 20 + 0.86 * period * waves

groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [6 * wavelength, depth]}]}
  flume: {kind: wall, fill: [tank: {min: [-0.5, 0], max: [6 * wavelength, depth + 0.4]}]}
  paddle: {kind: wall, fill: [box: {min: [-4 * dp, 0], max: [0, depth + 0.4]}]}

stages:
  - wave_maker: {paddle: paddle, spectrum: jonswap, height: height, period: period, at: [5 * wavelength, 0], absorb: true}
  - gauge:
      name: gauges
      at: [[4.8 * wavelength, 0], [4.93 * wavelength, 0], [5 * wavelength, 0], [5.04 * wavelength, 0], [5.2 * wavelength, 0]]
      every: period / 25
