name: wall_release
doc: Takes back the part of the pressure force that a wall does not exert.
pair: |
  # Fluid that leaves fast. The wall's pressure is the mean of other fluid's, and would do work from nothing.
  let leaving = max(dot(i.velocity - j.velocity, j.wall_normal) * sign(dot(r, j.wall_normal)), 0)
  let share = (1 - is_full) * smoothstep(0, 0.03 * sound_speed, leaving)
  let left = min(share * 10 * i.rest_density * leaving^2, max(j.pressure - background_pressure, 0))
  # Above the level, a wall pushes no more than the air beside it does. The surface then rests where it meets the wall.
  let pressures = (i.pressure - background_pressure) + (j.pressure - background_pressure)
  i.acceleration += j.mass / (j.rest_density * i.rest_density) * mix(left, pressures, j.dryness) * grad_w
