# viscosity.cpp adds this with wall_law.yaml.
name: eddies
doc: >-
  The eddy viscosity of Spalart and Allmaras (1992), in its form for high Reynolds numbers. Walls seed it, and vorticity feeds
  it. So it fills a river, and stays in a thin layer under waves.
fields:
  eddy_viscosity: {type: real, unit: m2/s}
  wall_distance: {type: real, unit: m}
  next_wall_distance: {type: real, unit: m, scratch: true}
  eddy_spread: {type: real, unit: m2/s2, scratch: true}
  apparent_viscosity: {type: real, unit: m2/s, scratch: true}
before: |
  i.apparent_viscosity += i.eddy_viscosity
pair: |
  # The distance to the nearest wall spreads from particle to particle, by one kernel radius a step.
  i.next_wall_distance min= j.wall_distance + distance
  let diffusivity = 1.5 * (1.622 * (i.eddy_viscosity + j.eddy_viscosity) / 2 - 0.622 * i.eddy_viscosity)
  i.eddy_spread += 2 * diffusivity * j.mass / j.rest_density * kernel_slope(distance) * (i.eddy_viscosity - j.eddy_viscosity)
step: |
  let height = max(min(min(i.next_wall_distance, i.wall_separation), i.wall_distance + radius), 0.3 * spacing)
  let spin = i.viscous_gradient - transpose(i.viscous_gradient)
  let vorticity = sqrt(abs(trace(spin * spin)) / 2)
  let ratio = min(i.eddy_viscosity / max(vorticity * (0.41 * height)^2, 1e-20), 2)
  let blend = ratio + 0.3 * (ratio^6 - ratio)
  let decay = 3.239 * blend * (65 / (blend^6 + 64))^(1 / 6) * i.eddy_viscosity / height^2
  let carried = max(i.eddy_viscosity + dt * (i.eddy_spread + 0.1355 * vorticity * i.eddy_viscosity), 0) / (1 + dt * decay)
  # Within the kernel's reach of a wall no gradient is resolved, and the logarithmic layer gives the value.
  i.eddy_viscosity = mix(0.41 * i.friction_velocity * height, carried, smoothstep(0.5 * radius, 0.75 * radius, i.wall_separation))
  i.wall_distance = height
time_step: 0.08 * h^2 / i.eddy_viscosity
