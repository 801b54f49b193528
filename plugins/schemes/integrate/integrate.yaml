scheme: integrate
doc: >-
  A plain scheme. `velocity` and `position` go by semi-implicit Euler: the position moves with the new velocity. Every
  other field that has a rate goes by forward Euler, with the rates of the step's start, so an oscillation between such
  fields grows. Its groups move and feel gravity. It gives points `velocity`, `acceleration` and `mass`: the group's
  density times spacing^dimensions, or else 1.

parameters:
  time_step: {unit: s, positive: true, doc: The longest step; terms may shorten it.}

fields:
  velocity: {type: vector, unit: m/s, rate: acceleration}
  acceleration: {type: vector, unit: m/s2}

# Each term gets a kernel that reaches as far as its own radius.
define:
  - {h: radius / 2, file: ../../support/smoothing_kernels/wendland.yaml}

parts:
  - file: ../gravity.yaml

step:
  - rates
  - {each_field: i.value += dt * i.rate, motion: false}
  - each: i.position += dt * i.velocity

time_step: time_step

energy: dot(i.velocity, i.velocity) / 2
# There is no speed of sound to compare with, so only a speed of over 1000 km/s counts as a runaway.
runaway_energy: 1e12
