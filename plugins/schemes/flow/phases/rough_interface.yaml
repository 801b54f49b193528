name: rough_interface
doc: A particle's own estimate of the way to the face of another fluid, and what else its neighbours read in the next move.
before: |
  let open = max(1 - i.solid_kernel_sum, 0.05)
  i.foreign_share = i.foreign_sum / open
  let share = clamp(i.foreign_share, 1e-4, 0.5)
  let odds = log((1 - share) / share)
  # A fit to the depth below a plane at which Wendland's kernel has that share.
  let depth = 0.34 * h * odds / (1 + 0.07 * odds)
  # Beside a wall, the share is that at the centre of the open space. The kernel's variance is 0.28 h^2.
  let centre = -0.28 * h^2 * i.solid_kernel_slope / open
  i.rough_to_interface = centre + depth * normalize(i.foreign_slope + i.foreign_share * i.solid_kernel_slope)
  i.last_cover = i.is_buffer ? 1 : i.support_cover
