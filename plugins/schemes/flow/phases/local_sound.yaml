name: local_sound
doc: >-
  The speed of sound at the present density. A gas that has no equation of state of its own stiffens when it is trapped. Once
  that would halve the step, it gains inertia instead, as in the mass scaling of explicit finite elements. Its weight stays.
fields:
  stiffness: {type: real, unit: m2/s2, scratch: true, doc: The slope of the pressure over the density.}
  signal_speed: {type: real, unit: m/s, scratch: true}
  mobility: {type: real, unit: 1, scratch: true, doc: The particle's mass over its inertia.}
  conductance: {type: real, unit: s/m, scratch: true, doc: For the diffusion of pressure.}
before: |
  i.stiffness = max((pressure_of(1.001 * i.density) - pressure_of(0.999 * i.density)) / (0.002 * i.density), sound_speed_at_rest()^2)
  # A soft particle beside a stiff one needs as much inertia.
  let stiffest = i.gains_inertia ? max(i.stiffness, i.stiffest_nearby) : i.stiffness
  i.signal_speed = i.gains_inertia ? min(sqrt(stiffest), 2 * sound_speed) : sqrt(stiffest)
  i.mobility = i.gains_inertia ? i.signal_speed^2 / stiffest : 1
  i.conductance = i.mobility / i.signal_speed
