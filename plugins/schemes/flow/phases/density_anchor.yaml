name: density_anchor
doc: >-
  Spreading lets the density drift from the room that the particles have. It is drawn back as fast as the fluid is stirred, so
  each fluid keeps its volume. Spray and films have too few neighbours for that, and take the pressure of the gas around them.
fields:
  first_density: {type: real, unit: kg/m3, doc: At which a particle of liquid filled its volume at rest.}
before: |
  # The kernel's sum over a lattice is 1.001.
  let lag = (i.kernel_sum - 1.001) - !i.is_gas * (i.density - i.first_density) / i.rest_density
  let rate = (i.first_density > 0) * (1 - thinness()) * i.freedom * min(3 * i.stirring, 0.03 * sound_speed) / h
  i.density_rate += rate * i.rest_density * lag
  let surplus = i.pressure - i.gas_pressure
  i.density_rate -= thinness() * 0.3 / (h * i.signal_speed) * (surplus - clamp(surplus, -i.capillary_suction, i.capillary_suction))
step: |
  i.first_density = i.first_density > 0 ? i.first_density : i.density
