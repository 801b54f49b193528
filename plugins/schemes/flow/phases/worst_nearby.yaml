name: worst_nearby
doc: What the neighbours had in the last step. They tell of a free surface nearby, and of a gas that is trapped.
fields:
  least_cover: {type: real, unit: 1, scratch: true}
  last_cover: {type: real, unit: 1, scratch: true}
  stiffest_nearby: {type: real, unit: m2/s2, scratch: true}
pair: |
  # A newcomer has none yet.
  i.least_cover min= is_same_fluid() && j.last_cover > 0 ? j.last_cover : 1
  i.stiffest_nearby max= i.gains_inertia && j.gains_inertia ? j.stiffness : 0
