name: local_sound
doc: >-
  The speed of sound at the present density. A gas that has no equation of state of its own stiffens when it is trapped. Once
  that would halve the step, it gains inertia instead, as in the mass scaling of explicit finite elements. Its weight stays.
fields:
  signal_speed: {type: real, unit: m/s, scratch: true}
  mobility: {type: real, unit: 1, scratch: true, doc: The particle's mass over its inertia.}
before: |
  let squared = (pressure_of(1.001 * i.density) - pressure_of(0.999 * i.density)) / (0.002 * i.density)
  let bounded = i.gains_inertia ? min(squared, (2 * sound_speed)^2) : squared
  i.signal_speed = sqrt(max(bounded, sound_speed_at_rest()^2))
  i.mobility = i.gains_inertia ? bounded / squared : 1
