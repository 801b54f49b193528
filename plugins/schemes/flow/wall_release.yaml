name: wall_release
doc: A wall stops pushing fluid that leaves it fast. Its pressure is the mean of other fluid's, and would do work from nothing.
pair: |
  let leaving = max(dot(i.velocity - j.velocity, j.wall_normal) * sign(dot(r, j.wall_normal)), 0)
  let share = (1 - is_full) * smoothstep(0, 0.03 * sound_speed, leaving)
  let relief = min(share * 10 * i.rest_density * leaving^2, max(j.pressure - background_pressure, 0))
  i.acceleration += j.mass / (j.rest_density * i.rest_density) * relief * grad_w
