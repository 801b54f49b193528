name: noise_damping
doc: >-
  A viscosity on the jump that is left between two particles' velocities once each is continued to the middle (Frontiere et
  al. 2017). A smooth flow has none. The jump is kept between zero and the plain difference, so it never adds energy.
parameters:
  linear: {default: 0.05}
  quadratic: {default: 1}
pair: |
  let plain = dot(i.velocity - j.velocity, r)
  let left = plain - dot(r, (i.strain_rate + j.strain_rate) * r) / 2
  let jump = clamp(left, min(plain, 0), max(plain, 0)) * h / (r2 + 0.01 * h^2)
  let signal = linear * sound_speed + quadratic * max(-jump, 0)
  i.acceleration += j.mass * 2 / (i.rest_density + j.rest_density) * signal * jump * grad_w
