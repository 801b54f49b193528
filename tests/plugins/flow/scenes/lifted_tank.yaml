# With no gravity, a tank accelerates upwards at 9.81 m/s2.
dimensions: 2
spacing: 0.02
end_time: 3
groups:
  water: {kind: fluid, density: 1000, fill: [box: {min: [0, 0], max: [0.4, 0.3]}], initial: {pressure: 9810 * (0.3 - y)}}
  tank: {kind: wall, fill: [tank: {min: [0, 0], max: [0.4, 0.4]}], motion: {translation: [0, 9.81 * t^2 / 2]}}
stages:
  - gauge: {name: level, at: [0.2, 0], follow: tank, every: 0.02}
  - probe: {at: [0.2, 0], follow: tank, fields: pressure, every: 0.02}
