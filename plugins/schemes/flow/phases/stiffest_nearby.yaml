name: stiffest_nearby
doc: A soft particle of gas beside a stiff one needs as much inertia.
fields:
  stiffest_nearby: {type: real, unit: m2/s2, scratch: true}
pair: |
  i.stiffest_nearby max= i.gains_inertia && j.gains_inertia ? j.stiffness : 0
