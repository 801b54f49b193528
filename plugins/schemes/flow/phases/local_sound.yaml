name: local_sound
doc: >-
  The speed of sound at the present density. A gas that has no equation of state of its own stiffens when it is trapped. Once
  that would halve the step, it gains inertia instead, as in the mass scaling of explicit finite elements. Its weight stays.
fields:
  signal_speed: {type: real, unit: m/s, scratch: true}
  mobility: {type: real, unit: 1, scratch: true, doc: The particle's mass over its inertia.}
before: |
  let slope = (pressure_of(1.001 * i.density) - pressure_of(0.999 * i.density)) / (0.002 * i.density)
  # A soft particle beside a stiff one needs as much inertia. Under a blow, the inertia grows on with the pressure.
  let load = max(abs(i.pressure - background_pressure), i.greatest_load)
  let stiffness = i.gains_inertia ? max(stiffness_at(load), 30 * load / i.rest_density) : max(slope, sound_speed_at_rest()^2)
  i.signal_speed = i.gains_inertia ? min(sqrt(stiffness), 2 * sound_speed) : sqrt(stiffness)
  i.mobility = i.gains_inertia ? i.signal_speed^2 / stiffness : 1
