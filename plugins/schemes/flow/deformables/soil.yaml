doc: What a scheme gains for soils. They take its own steps, by velocity Verlet, with the strain's rate taken halfway.

functions:
  wet_density(): i.wet_density

parts:
  - {file: soil_strain.yaml, also: soil_motion, groups: soil, from: [wall, body]}
  - {file: soil_force.yaml, groups: soil, from: [wall, body]}
  - {file: soil_start.yaml, groups: soil}
  - name: soil_energy
    groups: soil
    if_read: strain_energy
    fields: {strain_energy: {type: real, unit: J/kg, scratch: true}}
    before: >-
      i.strain_energy = (mean_part(i.stress, i.stress_across)^2 / bulk_modulus() +
      shear_squared(i.stress, i.stress_across) / i.shear_modulus) / (2 * i.rest_density)

step:
  - groups: soil
    each: |
      i.velocity += dt / 2 * (i._applied_acceleration + i.load)
      i.position += dt / 2 * i.velocity
  - {rates: soil_motion, at: 0.5}
  # An elastic trial with Jaumann's rate, and a return to the cone (Bui et al. 2008).
  - groups: soil
    each: |
      # The force is the plain sum, which keeps a surface apart. This is the strain that stores its work.
      let strain = dt * (i.strain_rate * i.soil_moments + i.soil_moments * i.strain_rate) / 2
      let spin = dt / 2 * (i.soil_slope - i.strain_rate)
      # Cayley's form is a true rotation (Hughes and Winget 1980).
      let turn = inverse(identity - spin) * (identity + spin)
      let turned = turn * i.stress * transpose(turn)
      let trial = turned + dt * i.stress_mixing + i.lame_modulus * trace(strain) * identity + 2 * i.shear_modulus * strain
      let across = dimensions == 2 ? i.stress_across + dt * i.mixing_across + i.lame_modulus * trace(strain) : 0
      # Soil that is pulled apart opens, and must close again before it bears a pressure (Dunatunga and Kamrin 2015).
      let closed = -mean_part(trial, across) - bulk_modulus() * i.opening
      let pressure = max(closed, least_pressure(i.opening))
      i.opening = min((pressure - closed) / bulk_modulus(), 1)
      let shear = sqrt(max(shear_squared(trial, across), 0))
      let width = cone_width(asin(lode_sine(trial, across)) / 3)
      # Dilation ends once the soil has swollen by a tenth.
      let dilation = i.dilation_sine * (i.plastic_strain * sqrt(3) * i.dilation_sine < 0.1)
      let slip = max(shear - width * strength(pressure), 0) / (i.shear_modulus + bulk_modulus() * width * i.friction_sine * dilation)
      let kept = 1 - i.shear_modulus * slip / max(shear, 1e-20)
      let mean = -pressure - bulk_modulus() * dilation * slip
      let stress = kept * deviator(trial, across) + mean * identity
      i.stress = (stress + transpose(stress)) / 2
      i.stress_across = dimensions == 2 ? kept * deviator_across(trial, across) + mean : 0
      # Half a step's lead damps sound. Steady plastic flow changes no stress, and so feels none of it.
      i.felt_stress = i.stress + 0.5 * (i.stress - turned)
      # Under tension, particles would pair up without straining the soil. Cohesion bounds the tension, and so scales the spring
      # that prevents this. The spring gives way where the soil flows or cracks.
      let spring = (turn * i.hourglass_stress + dt * min(20 * i.cohesion, i.shear_modulus / 2) * i.hourglass_rate) / (1 + slip / 0.02)
      i.hourglass_stress = min(length(spring), i.cohesion * (1 - smoothstep(0, 0.1, i.opening))) * normalize(spring)
      i.felt_stress += spacing * outer(i.hourglass_stress, i.soil_crowding) * inverse(i.soil_moments + 1e-3 * identity)
      i.plastic_strain += slip / sqrt(3)
      # Both follow the stress, so that a stiffer soil flows alike. Mixing takes about the strain at which the soil yields.
      let scale = max(pressure, 0) + i.cohesion + 10 * i.rest_density * length(gravity) * spacing + 1e-5 * i.shear_modulus
      i.mixing_rate = min(3 * i.shear_modulus * slip / (scale * dt), 0.2 * wave_speed() / spacing)
      i.grain_signal = min(20 * sqrt(scale / i.rest_density), wave_speed())
      i.strain += dt * i.strain_rate
      i.von_mises = von_mises_of(i.stress, i.stress_across)
      i.wall_normal = -(length(i.soil_crowding) * spacing > 0.1) * normalize(i.soil_crowding)
      i.displacement += dt * i.velocity
      i.acceleration += (i._applied_acceleration + i.load - i.acceleration) / i.smoothing_steps
  - inner_start
  - {groups: soil, each: i.position += dt / 2 * i.velocity}
  - inner_end
  - {groups: soil, each: i.velocity += dt / 2 * (i._applied_acceleration + i.load)}
