name: sound_damping
doc: A bulk viscosity (Sun et al. 2023). It damps sound, and does nothing to a flow that keeps its volume.
fields:
  viscous_pressure: {type: real, unit: Pa, scratch: true}
conserves: [momentum, angular_momentum]
before: |
  let viscous = 0.3 * signal_speed() / mobility() * h * i.compression_rate
  # It neither acts across a gap, nor pulls fluid back to a wall.
  let room = max(i.pressure - background_pressure - parting_pressure(i.support_cover), 0)
  i.viscous_pressure = i.is_buffer ? 0 : (1 - smoothstep(0, 0.3 * i.rest_density, i.slack)) * max(viscous, -room)
  # So that outputs and other terms see the whole rate. The step adds only the rest.
  i.density_rate += i.compression_rate
pair: |
  i.acceleration -= neighbor_volume() / own_density() * face_pressures(i.viscous_pressure, j.viscous_pressure) * grad_w
