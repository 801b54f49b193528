scheme: flow
doc: >-
  What flow.yaml becomes in a scene with a gas, a surface tension, or unlike liquids in a closed tank. A bubble or a drop has a
  pressure of its own, so only differences of pressure may move particles, and spreading keeps them even. fluids.cpp gives
  the groups their properties.
without: [continuity, pressure_force, spreading, wall_pressure, wall_release]

fields:
  capillary_suction: {type: real, unit: Pa, scratch: true, doc: What a surface holds that curves as tightly as the particles can follow.}
  surface_pressure: {type: real, unit: Pa, doc: Just inside a free surface that has a tension.}
  wall_answer: {type: real, unit: 1, scratch: true, doc: 1 where a wall mirrors the fluid's approach.}

functions:
  neighbor_volume(): "j.mass / (j.is_gas ? j.density : j.rest_density)"
  own_density(): "i.is_gas ? i.density : i.rest_density"
  is_same_fluid(): same_group || j.fluid_number == i.fluid_number
  is_company(): j.is_fluid && (i.is_gas || !j.is_gas)
  # A solid has the particle's own pressure.
  face_pressures(own, other): "j.is_fluid ? yielding() * own + (2 - yielding()) * other : 2 * own"
  signal_speed(): i.signal_speed
  mobility(): i.mobility
  # The slope of the pressure over the density, by stiffening_gas.yaml.
  stiffness_at(pressure): min(sqrt(sound_speed^4 + (30 * pressure / i.rest_density)^2), sound_speed^2 * i.greatest_density / i.rest_density / 4)
  conductance_at(stiffness): min(sqrt(stiffness), 2 * sound_speed) / stiffness
  conductance(): >-
    i.gains_inertia ? conductance_at(stiffness_at(max(abs(i.pressure - background_pressure), abs(j.pressure - background_pressure)))) :
    1 / sound_speed_at_rest()
  shore(): "i.is_gas ? 0 : max(i.shore_share, j.shore_share)"
  # 0 within the kernel's reach of a free surface, where the fluid moves as under flow.yaml.
  enclosure(): max(smoothstep(0.75, 0.85, min(i.least_cover, i.support_cover)), is_full)
  # 1 for a particle of liquid that is alone in a gas, or in a film one particle thick.
  thinness(): "!i.is_gas * smoothstep(0.45, 0.6, i.gas_share)"
  # 1 where a surface tension counts beside the other forces.
  tautness(): smoothstep(1e-3, 1e-2, i.capillary_suction / (i.rest_density * sound_speed^2))
  # 0 in spray, and in a wedge of liquid that a tension draws along a wall. No fitted slope can be trusted there.
  trust(): max(smoothstep(0.35, 0.6, i.fluid_cover), (1 - tautness()) * confinement())
  confinement(): enclosure() * (1 - thinness())
  # A bubble takes its whole pressure back, even beside a gap.
  idle_pressure(gauge): >-
    max(depth_share(i.support_cover) * (gauge < 0 ? 1 : max(tautness(), enclosure())), i.is_gas * smoothstep(0.3, 0.6, i.foreign_share)) * gauge
  joining_pressure(cover): -i.capillary_suction
  # Enclosed fluid bears suction, since a pocket of gas may be below the atmosphere's pressure.
  parting_pressure(cover): >-
    -i.capillary_suction - max(0.1 * i.greatest_density * sound_speed^2 * smoothstep(0.85, 0.95, cover),
    !i.is_gas * background_pressure * smoothstep(0.7, 0.85, cover))
  # density_anchor.yaml does that work.
  holds_mean_density(): 0

parts:
  - {file: mirrored_continuity.yaml, also: motion, from: [moved, wall, body]}
  - {file: interface_place.yaml, also: motion, from: [moved, wall, body]}
  - {file: worst_nearby.yaml, also: motion}
  - name: last_cover
    before: |
      i.last_cover = i.is_buffer ? 1 : i.support_cover
      i.wall_answer = max(max(confinement(), tautness()), i.is_gas * smoothstep(0.3, 0.45, i.fluid_cover))
  - {file: local_sound.yaml}
  - {file: pressure_on_walls.yaml, also: walls, groups: [wall, body], from: moved}
  - {file: mirrored_pressure_force.yaml, name: momentum, from: [moved, wall, body]}
  - {file: spreading_everywhere.yaml}
  - {file: bubble_drag.yaml}
  - {file: density_anchor.yaml}

# Sound and viscosity share one margin of stability.
time_step: >-
  min(h / (max(abs(i.signal_speed + 14 * i.apparent_viscosity / h)) + max(length(i.velocity))),
  0.25 * sqrt(h / max(length(i.mobility * i.acceleration))))
