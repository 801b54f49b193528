# A solitary wave breaks on a smooth beach of 1:19.85 (Synolakis 1987). The shoreline is at x = 0, and the sea at x < 0.
version: 1
parameters: {dp: 0.005, depth: 0.15, height: 0.3 * depth, slope: 19.85, paddle: -(slope + 16) * depth, top: 1.85 * depth}
dimensions: 2
spacing: dp
gravity: [0, -9.81]
end_time: 8

groups:
  water: {kind: fluid, density: 1000, fill: [flood: {from: [paddle + depth, 0], level: 0}]}
  beach:
    kind: wall
    fill:
      - tank: {min: [paddle - 0.1, -depth], max: [slope * (top - depth), top - depth]}
      - polygon:
          points: [[-slope * depth, -depth], [slope * (top - depth), top - depth], [slope * (top - depth), top - depth - 5 * dp],
                   [slope * (5 * dp - depth), -depth]]
  paddle: {kind: wall, fill: [box: {min: [paddle - 4 * dp, -depth], max: [paddle, top - depth]}]}

stages:
  - viscosity: {kinematic: 1e-6, roughness: 0}
  - wave_maker: {paddle: paddle, spectrum: solitary, height: height}
  - runup: {on: beach, every: 0.02}
  - gauge: {name: toe, at: [-(slope + 4.6) * depth, -depth], every: 0.005}
  - gauge: {name: profile, at: [-slope * depth, -depth], to: [10 * depth, 10 * depth / slope], count: 121, every: 0.02}
