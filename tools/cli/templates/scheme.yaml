scheme: my_plugin
doc: The classical Runge-Kutta method of fourth order, for the position and every field that has a rate.
# It keeps the fields, the gravity and the parameter `time_step` of `integrate`. With `extends: flow` it drives fluids.
extends: integrate

# Each such field gets two copies: its value at the start of the step, and the weighted sum of its rates.
copies: [start, slopes]

step:
  - {rates: others, at: 0}
  - each_field: |
      i.start = i.value
      i.slopes = i.rate
      i.value = i.start + dt / 2 * i.rate
  - {rates: others, at: 0.5}
  - each_field: |
      i.slopes += 2 * i.rate
      i.value = i.start + dt / 2 * i.rate
  - {rates: others, at: 0.5}
  - each_field: |
      i.slopes += 2 * i.rate
      i.value = i.start + dt * i.rate
  - {rates: others, at: 1}
  # `+=` keeps what rounding would lose of a small change.
  - each_field: |
      let change = dt / 6 * (i.slopes + i.rate)
      i.value = i.start
      i.value += change
