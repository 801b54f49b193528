name: soil_force
doc: >-
  The divergence of a soil's stress, in the form whose work is that of the strain in soil_strain.yaml. It has no diffusion
  of stress and no viscosity for a smooth flow, so a heap neither creeps nor is braked.
radius: 2.6 * spacing
fields:
  felt_stress: {type: matrix, unit: Pa, scratch: true}
  strain_rate: {type: matrix, unit: 1/s, scratch: true}
  hourglass_stress: {type: vector, unit: Pa, scratch: true}
  grain_signal: {type: real, unit: m/s, scratch: true, doc: The speed that scales the damping.}
  opening: {type: real, unit: 1, doc: The share by which a soil that has been pulled apart must shrink before it bears a pressure.}
  plastic_strain: {type: real, unit: 1, doc: 'The equivalent plastic strain, summed over time.'}
before: i.acceleration += gravity
pair: |
  let slope = j.mass / j.rest_density * soil_slope(distance)
  let normal = j.wall_normal
  let traction = i.felt_stress * normal
  let rubbing = traction - dot(traction, normal) * normal
  let excess = j.is_rough ? 0 : max(1 + j.friction * min(dot(traction, normal), 0) / max(length(rubbing), 1e-20), 0)
  # A wall bears no more than its friction, and does not pull.
  let spared = excess * rubbing + max(dot(traction, normal), 0) * normal
  let pull = j.is_soil ? (i.felt_stress + j.felt_stress) * r : 2 * (i.felt_stress * r - dot(r, normal) * spared)
  i.acceleration += slope / i.rest_density * pull
  i.acceleration += j.is_soil * slope * spacing / i.rest_density * (i.hourglass_stress - j.hourglass_stress)
  # A viscosity on the jump that is left between two velocities once each is continued to the middle.
  # Loose grains have no smooth flow, and collide without rebound.
  let loose = max(i.looseness, j.looseness)
  let jump = dot(i.velocity - j.velocity, r) - (1 - loose) * dot(r, (i.strain_rate + j.strain_rate) * r) / 2
  let impedance = min(i.soil_impedance, j.soil_impedance)
  let signal = (i.grain_signal + j.grain_signal) / 2
  let holds = jump < 0 ? 1 : 1 - smoothstep(0, 0.2, max(i.opening, j.opening))
  i.acceleration += j.is_soil * holds * 0.03 * signal * min(j.rest_density / i.rest_density, 1) * slope * jump * spacing / (r2 + 0.01 * spacing^2) * r
  # On a wall they do not rebound either, and a rough one catches them.
  let relative = i.velocity - j.velocity
  let closing = dot(relative, normal) * normal
  let caught = (dot(closing, r) < 0) * closing + j.is_rough * (relative - closing)
  i.acceleration += !j.is_soil * i.looseness * 0.03 * i.grain_signal * spacing * slope * caught
  # The kernel's slope vanishes between grains that nearly coincide, so they repel each other.
  let squeeze = max(0.65 - distance / spacing, 0)
  i.acceleration += j.is_soil * j.mass / j.rest_density / spacing^(dimensions + 1) * impedance^2 / max(i.rest_density, j.rest_density) /
    i.rest_density * 0.2 * squeeze^2 * normalize(r)
time_step: 0.5 * spacing / (wave_speed() + length(i.velocity))
