name: worst_nearby
doc: What the neighbours had in the last step. They tell of a free surface nearby, and of a gas that is trapped.
fields:
  least_cover: {type: real, unit: 1, scratch: true}
  last_cover: {type: real, unit: 1, scratch: true}
  greatest_load: {type: real, unit: Pa, scratch: true}
pair: |
  # A newcomer has none yet.
  i.least_cover min= is_same_fluid() && j.last_cover > 0 ? j.last_cover : 1
  i.greatest_load max= i.gains_inertia && j.is_gas ? abs(j.pressure - background_pressure) : 0
