name: strain
doc: The velocity's gradient, exact for a linear flow at walls and surfaces too (Randles and Libersky 1996).
fields:
  velocity_slope: {type: matrix, unit: 1/s, scratch: true}
  fitted_strain_rate: {type: matrix, unit: 1/s, scratch: true}
  strain_moments: {type: matrix, unit: 1, scratch: true}
pair: |
  # A lighter fluid may slip past, and counts for less.
  let volume = min(yielding(), 1) * neighbor_volume()
  i.velocity_slope -= volume * outer(i.velocity - j.velocity, grad_w)
  i.strain_moments -= volume * kernel_slope(distance) * outer(r, r)
after: |
  # The addition is for sheets and threads, whose neighbours do not spread in all directions.
  i.velocity_slope = i.velocity_slope * inverse(i.strain_moments + 1e-3 * identity)
  i.fitted_strain_rate = (i.velocity_slope + transpose(i.velocity_slope)) / 2
