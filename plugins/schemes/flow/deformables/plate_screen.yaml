name: plate_screen
doc: The normal of the thin plate over whose face a particle of fluid lies, or zero if there is none.
fields:
  screen: {type: vector, unit: 1, scratch: true}
pair: |
  let along = dot(r, j.screen)
  let aside = (r2 - along^2) / (1.2 * j.own_spacing)^2
  i.screen += (along > 0) * max(1 - aside, 0)^2 * (1.001 - distance / radius)^4 * j.screen
after: i.screen = normalize(1e6 * i.screen)
