name: guards
doc: >-
  A guard moves as fluid does, and after each step goes a share of the way to what the other level says. That share grows
  from the edge to where the guards end and their sums are wrong. For fluid it is 0. Small differences are spared: of the
  velocity in stirred fluid, where each level has its own noise, and of the pressure at a surface, where each has its own layer.
fields:
  guard: {type: integer, doc: '1 for a guard whose fluid is coarser, and 2 for one whose fluid is finer.'}
  guard_share: {unit: 1}
  guard_velocity: {type: vector, unit: m/s}
  guard_acceleration: {type: vector, unit: m/s2}
  guard_pressure: {unit: Pa}
  guard_pressure_rate: {unit: Pa/s}
  guard_return: {type: vector, unit: m/s, doc: Towards its family.}
functions:
  # The part of a difference that lies within a tolerance.
  spared(difference, tolerance): min(tolerance / max(difference, 1e-9), 1)
step: |
  i.guard_velocity += dt * i.guard_acceleration
  i.guard_pressure += dt * i.guard_pressure_rate
  let share = i.guard_share
  let stirring = h * sqrt(trace(i.fitted_strain_rate * i.fitted_strain_rate))
  let haste = 4 * length(i.velocity) + 30 * stirring
  # The speed of the shortest waves. Far below it, water counts as still.
  let ripple = max(sqrt(length(gravity) * h), 1e-9)
  let unrest = smoothstep(0.3, 0.8, haste / ripple)
  # A slow return is real motion, which the fluid's density feels. As a shift it would make or take room unnoticed, and in
  # still water the lighter or heavier fluid would then drive a current.
  let homing = spared(length(i.guard_return), 0.03 * ripple) * i.guard_return
  let of_velocity = mix(share, share^6, spared(length(i.guard_velocity - i.velocity), unrest * 0.3 * stirring))
  # Deeper down the pressure must pass in full, or the levels could rest at different heights.
  let head = (1 - is_full) * i.rest_density * length(gravity) * h
  let nearness = 1 - smoothstep(2, 3, (i.guard_pressure - background_pressure) / max(head, 1e-9))
  # The outer layer of a surface rests with too much pressure, and more so on the coarse level. Passing that surplus on
  # would push water into the zone.
  let layer = max((i.guard == 1 ? 2 : 1) * head * spacing / h, 1e-9)
  let layers = (i.guard_pressure - background_pressure) / layer
  let surplus = 0.2 * layer * clamp(layers / 0.6, 0, 1) * (1 - smoothstep(1, 2.2, layers))
  let pressure = i.guard_pressure + (i.guard == 1 ? -surplus : surplus)
  let of_pressure = mix(share, 0.1 * share, nearness * spared(abs(pressure - i.pressure), 0.15 * head))
  i.velocity += of_velocity * (i.guard_velocity + homing - i.velocity)
  i.acceleration += of_velocity * (i.guard_acceleration - i.acceleration)
  i.density += of_pressure * (density_of(pressure - background_pressure) - i.density)
  i.pressure += of_pressure * (pressure - i.pressure)
  # New guards lie unevenly, and spread as in spreading.yaml. Those that lack any neighbours would spread outwards.
  let spread = min(haste, 0.06 * sound_speed) * i.close_repulsion - min(haste, 0.5 * sound_speed) * h * i.crowding
  let shift = (share > 0) * unrest * smoothstep(0.985, 1, i.support_cover) * spread + i.guard_return - homing - share * i.spreading_velocity
  i.spreading_velocity += shift
  # A guard takes the velocity of the place to which it shifts.
  i.acceleration += (1 - of_velocity) * i.velocity_slope * shift
