name: guard_motion
doc: Between two looks at the other level, a guard's velocity and pressure change at constant rates.
fields:
  guard_pressure: {unit: Pa, doc: The equation of state makes it the pressure when it does so for the fluid.}
  guard_pressure_rate: {unit: Pa/s}
  guard_acceleration: {type: vector, unit: m/s2}
step: |
  i.position += dt * (i.velocity + dt / 2 * i.guard_acceleration + i.guard_shift)
  i.velocity += dt * i.guard_acceleration
  i.guard_pressure += dt * i.guard_pressure_rate
  i.density = density_of(i.guard_pressure - background_pressure)
  i.compression_rate = i.guard_pressure_rate / sound_speed_at_rest()^2
