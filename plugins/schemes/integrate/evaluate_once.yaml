scheme: terms
doc: Stands in where a scene has no scheme. It moves nothing, and the terms are evaluated once.
kinds: []
define:
  - {h: radius / 2, file: ../../support/smoothing_kernels/wendland.yaml}
step: [rates]
time_step: 1 / 0
