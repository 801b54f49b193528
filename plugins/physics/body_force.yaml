name: body_force
doc: An acceleration that is given by formulas, or by the slope of a potential. If both are given, they add up.
parameters:
  acceleration: {type: vector, unit: m/s2, default: 0, varies: true, doc: Added to each particle's.}
  potential: {unit: m2/s2, default: 0, varies: true, doc: Energy per unit mass. Particles are pushed down its slope.}
before: |
  i.acceleration += acceleration - gradient(potential)
