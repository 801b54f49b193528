name: noise_damping
doc: >-
  A viscosity on the jump that is left between two particles' velocities once each is continued to the middle (Frontiere et
  al. 2017). A smooth flow has none. The jump is kept between zero and the plain difference, so it never adds energy.
parameters:
  linear: {default: 0.02}
  quadratic: {default: 1}
  credit: {default: 16}
fields:
  apparent_viscosity: {type: real, unit: m2/s, scratch: true}
pair: |
  let plain = dot(i.velocity - j.velocity, r)
  let left = plain - dot(r, (i.strain_rate + j.strain_rate) * r) / 2
  let jump = min(left, 0) * h / (r2 + 0.01 * h^2)
  let signal = max(linear * sound_speed - quadratic * jump - credit * min(i.apparent_viscosity, j.apparent_viscosity) / h, 0)
  i.acceleration += j.mass * 2 / (i.rest_density + j.rest_density) * signal * jump * grad_w
