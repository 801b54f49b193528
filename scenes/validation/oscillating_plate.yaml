# A clamped plate swings in its first mode (Gray et al. 2001). `angle` slants it against the lattice.
version: 1
parameters:
  dp: 0.002
  angle: 0
  amplitude: 0.01
  duration: 2.6
  length: 0.2
  c: cos(radians(angle))
  s: sin(radians(angle))
  k: 1.875 / length
  even: cos(1.875) + cosh(1.875)
  odd: sin(1.875) - sinh(1.875)
  speed: 57.03 * amplitude / (even * (cosh(1.875) - cos(1.875)) + odd * (sinh(1.875) - sin(1.875)))
dimensions: 2
spacing: dp
end_time: duration

groups:
  plate:
    kind: elastic
    density: 1000
    youngs_modulus: 2e6
    poisson_ratio: 0.3975
    fill:
      - polygon:
          points:
            - [-0.02 * c, -0.02 * s]
            - [length * c, length * s]
            - [length * c - 0.02 * s, length * s + 0.02 * c]
            - [-0.02 * c - 0.02 * s, -0.02 * s + 0.02 * c]
    clamp: [polygon: {points: [[s, -c], [-s, c], [-c, -s]]}]
    initial:
      velocity: >-
        vector(-s, c) * speed * (even * (cosh(k * (c * x + s * y)) - cos(k * (c * x + s * y))) +
        odd * (sinh(k * (c * x + s * y)) - sin(k * (c * x + s * y))))

stages:
  - probe: {name: tip, at: [length * c - 0.01 * s, length * s + 0.01 * c], follow: plate, fields: displacement, every: 0.002}
  - totals: {every: 0.01}
