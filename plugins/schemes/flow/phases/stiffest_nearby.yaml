name: stiffest_nearby
doc: A soft particle of gas beside a stiff one needs as much inertia.
fields:
  stiffest_nearby: {type: real, unit: m2/s2, scratch: true}
  least_cover: {type: real, unit: 1, scratch: true}
  last_cover: {type: real, unit: 1}
step: |
  i.last_cover = i.support_cover
pair: |
  i.least_cover min= is_same_fluid() ? j.last_cover : 1
  i.stiffest_nearby max= i.gains_inertia && j.gains_inertia ? j.stiffness : 0
