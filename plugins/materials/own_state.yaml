name: own_state
doc: >-
  Tait's equation of state with a fluid's own `sound_speed` and `exponent`. For a gas it is the adiabatic law, about the
  pressure density * sound_speed^2 / exponent.
properties:
  own_sound_speed: {unit: m/s}
  own_exponent: {unit: 1}
functions:
  sound_speed_at_rest(): "i.own_sound_speed > 0 ? i.own_sound_speed : sound_speed"
  pressure_of(density): i.rest_density * sound_speed_at_rest()^2 / i.own_exponent * expm1(i.own_exponent * log(density / i.rest_density))
  density_of(pressure): i.rest_density * exp(log1p(max(i.own_exponent * pressure / (i.rest_density * sound_speed_at_rest()^2), -0.99)) / i.own_exponent)
  # The floor gives the logarithm that an exponent of 1 has here.
  energy_of(density): >-
    sound_speed_at_rest()^2 / i.own_exponent * (i.rest_density / max(density, 0) - 1 +
    expm1(max(i.own_exponent - 1, 1e-6) * log(density / i.rest_density)) / max(i.own_exponent - 1, 1e-6))
