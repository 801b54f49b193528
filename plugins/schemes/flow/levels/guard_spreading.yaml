name: guard_spreading
doc: >-
  No force acts on guards. They spread evenly by Fick's law, as in spreading.yaml, and are drawn back to their families. Both
  go with the speed at which fluid passes, so that new guards are in order when they become fluid, and still water is left alone.
fields:
  guard_pull: {type: vector, unit: m, doc: The way back to its family.}
  guard_passing_speed: {unit: m/s}
  guard_shift: {type: vector, unit: m/s, scratch: true}
before: |
  let haste = 4 * i.guard_passing_speed + 30 * h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  let apart = min(haste, 0.06 * sound_speed) * i.close_repulsion
  let level = -min(haste, 0.5 * sound_speed) * h * i.crowding
  # The cover is low at a free surface, and where the guards end.
  i.guard_shift += smoothstep(0.9, 0.98, i.support_cover) * (apart + level) + min(0.25 * haste, 0.2 * sound_speed) / h * i.guard_pull
