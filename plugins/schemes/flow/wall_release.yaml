name: wall_release
doc: Takes back the part of the pressure force that a wall does not exert.
pair: |
  # Fluid that leaves fast. The wall's pressure is the mean of other fluid's, and would do work from nothing.
  let velocity = i.velocity - j.velocity
  let leaving = max(dot(velocity, j.wall_normal) * sign(dot(r, j.wall_normal)), 0)
  let share = (1 - is_full) * smoothstep(0, 0.03 * sound_speed, leaving)
  let left = min(share * 10 * i.rest_density * leaving^2, max(j.pressure - background_pressure, 0))
  # Above the level, a wall pushes no more than the air beside it does. The surface then rests where it meets the wall.
  # Only what weight can cause is taken back, since a blow must pay for its compression.
  let pressures = min(i.pressure + j.pressure - 2 * background_pressure, i.rest_density * length(gravity) * radius)
  # Under a sliding drop, the wall's pressure is uneven, and would push along the face like friction.
  let is_sliding = smoothstep(0.1, 0.25, length(velocity) / sqrt(max(length(gravity) * h, 1e-12)))
  let rubbing = is_sliding * (1 - smoothstep(0.1, 0.35, i.fluid_cover)) * (j.pressure - background_pressure - left)
  let along = grad_w - dot(grad_w, j.wall_normal) * j.wall_normal
  i.acceleration += j.mass / (j.rest_density * i.rest_density) * mix(left * grad_w + rubbing * along, pressures * grad_w, j.wall_dryness)
