name: guards
doc: >-
  A guard moves as fluid does, and after each step goes a share of the way to what the other level says. Next to the fluid
  that share is small, so each level settles into an equilibrium of its own, and no false force can drive a current. Where
  the guards end, and their sums are wrong, it is 1. For fluid it is 0.
fields:
  guard_share: {unit: 1}
  guard_pressure_share: {unit: 1}
  guard_velocity: {type: vector, unit: m/s}
  guard_acceleration: {type: vector, unit: m/s2}
  guard_pressure: {unit: Pa}
  guard_pressure_rate: {unit: Pa/s}
  guard_pull: {type: vector, unit: m, doc: The way back to its family.}
  guard_passing_speed: {unit: m/s}
step: |
  i.guard_velocity += dt * i.guard_acceleration
  i.guard_pressure += dt * i.guard_pressure_rate
  i.velocity += i.guard_share * (i.guard_velocity - i.velocity)
  i.acceleration += i.guard_share * (i.guard_acceleration - i.acceleration)
  i.density += i.guard_pressure_share * (density_of(i.guard_pressure - background_pressure) - i.density)
  i.pressure += i.guard_pressure_share * (i.guard_pressure - i.pressure)
  # What pressure would do for their order is left to Fick's law, as in spreading.yaml. Still water is left alone.
  let haste = 4 * i.guard_passing_speed + 30 * h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  let spread = min(haste, 0.06 * sound_speed) * i.close_repulsion - min(haste, 0.5 * sound_speed) * h * i.crowding
  # The cover is low at a free surface, and where the guards end.
  i.spreading_velocity += i.guard_share * (smoothstep(0.9, 0.98, i.support_cover) * spread - i.spreading_velocity)
  i.spreading_velocity += min(0.25 * haste, 0.2 * sound_speed) / h * i.guard_pull
