name: given_pressure
doc: The velocity beyond the opening is the fluid's, and what flows in does so at right angles (Zhang et al. 2025).
parameters:
  inward: {type: vector, unit: 1, default: 0}
  pressure: {unit: Pa, default: 0, varies: true}
  has_level: {type: boolean, default: false}
  reservoir: {type: boolean, default: false}
  is_mirrored: {type: boolean, default: false, doc: The given pressure then holds in the opening itself.}
  is_jet: {type: boolean, default: false, doc: What leaves then turns the pressure before the opening into speed.}
step: |
  let still = pressure + i.opening_load
  # Onto a dry bed it gushes at Torricelli's speed.
  let gush = sqrt(2 * max(still - background_pressure, 0) / i.rest_density)
  let alone = gush > 0 ? gush * inward : i.velocity
  let least = 1e-9 * kernel(0)
  let flow = i.opening_is_sampled ? (i.opening_velocity + least * alone) / (i.opening_weight + least) : i.velocity
  let inflow = max(dot(flow, inward), 0)
  # Bernoulli's equation. At the speed of the converging flow before it, a drain would choke.
  let head = (i.opening_pressure - pressure * i.opening_weight) / (i.opening_weight + least) / i.rest_density
  let jet = is_jet && i.opening_is_sampled ? flow - (sqrt(max(dot(flow, inward)^2 + 2 * head, 0)) + dot(flow, inward)) * inward : flow
  i.velocity = inflow > 0 ? inflow * inward : jet
  # Bernoulli's equation, from rest.
  let moving = still - reservoir * i.rest_density * inflow^2 / 2
  let mirrored = i.opening_is_sampled ? moving + (moving * i.opening_weight - i.opening_pressure) / (i.opening_weight + least) : i.pressure
  i.pressure = has_level ? max(moving, background_pressure) : is_mirrored && i.opening_is_settled ? mirrored : moving
  i.opening_is_settled = 1
