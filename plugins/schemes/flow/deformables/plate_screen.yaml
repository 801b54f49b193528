name: plate_screen
doc: The normal of the thin plate over whose face a particle of fluid lies, or zero if there is none.
fields:
  screen: {type: vector, unit: 1, scratch: true}
  screen_distance: {type: real, unit: m, scratch: true, doc: To the middle of that plate.}
pair: |
  let along = dot(r, j.screen)
  let aside = (r2 - along^2) / (1.2 * j.own_spacing)^2
  let weight = 1e6 * (along > 0) * max(1 - aside, 0)^2 * (1.001 - distance / radius)^4
  i.screen += weight * j.screen
  i.screen_distance += weight * (along - j.wall_depth + j.half_thickness)
after: |
  i.screen_distance = i.screen_distance / max(length(i.screen), 1e-20)
  i.screen = normalize(i.screen)
