scheme: flow
doc: What is left of flow.yaml in a scene with no fluid. Walls and bodies move as a whole, and shorten the step as they need.
kinds: []
step:
  - {each_field: &kick i.value += dt / 2 * i.rate, motion: false}
  - rates
  - {each_field: *kick, motion: false}
parameters:
  longest_step: {unit: s, positive: true}
time_step: longest_step
