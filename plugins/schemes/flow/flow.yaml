scheme: flow
doc: >-
  A whole method for liquids, with nothing to tune: weakly compressible SPH between walls and bodies that have their true
  shapes. It brings its own damping. A scene that has an `end_time` and lists no scheme gets it.
kinds: [fluid]

parameters:
  speed: {unit: m/s, default: 0, min: 0, doc: 'The greatest speed expected in the flow. At 0 it is estimated from the scene, and printed.'}
  sound_speed: {unit: m/s, default: 0, min: 0, doc: 'In place of `speed`. At 0 it is ten times that.'}
  background_pressure:
    unit: Pa
    default: 0
    min: 0
    doc: An atmosphere. It is a part of `pressure`, holds the fluid on walls until that falls to zero, and adds nothing to `force`.

define:
  # On a narrower kernel the particles' arrangement resists shear, and waves lose height however fine the spacing.
  - {h: 2 * spacing, sound_speed: "sound_speed > 0 ? sound_speed : 10 * speed", background_pressure: background_pressure}
  - {support: 2 * h, file: ../../support/smoothing_kernels/wendland.yaml}
  # On the whole kernel, viscosity would smear boundary layers.
  - {viscous_width: 0.75}

variables:
  # 1 if the fluids have a free surface, 0.5 if they have only openings, and 0 in a sealed vessel.
  openness: 1
  # 1 while they have no free surface, as in a pipe. Only differences of pressure then matter.
  is_full: 0
  # In a sealed vessel: the particles' mean kernel sum, and the share by which the densities have drifted from it.
  mean_kernel_sum: 0
  last_mean_kernel_sum: 0
  density_surplus: 0

fields:
  slack: {type: real, unit: kg/m3, doc: The density that a particle which has parted from others must regain before it has pressure.}
  compression_rate: {type: real, unit: kg/m3/s, scratch: true, doc: The density's rate halfway along the last move.}

functions:
  # A sound wave of the shortest length allows 1.7 times this.
  acoustic_step(): h / sound_speed
  # 0 near a free surface, and 1 where a particle has neighbours all around.
  depth_share(cover): max(smoothstep(0.9, 0.98, cover), is_full)
  # The least pressure, from the atmosphere's, at which fluid stays on a wall. Air gets behind a film or a drop.
  parting_pressure(cover): "is_full > 0 ? -0.1 * i.rest_density * sound_speed^2 : -background_pressure * smoothstep(0.7, 0.85, cover)"
  # Above this, fluid that has parted takes up its slack.
  joining_pressure(cover): parting_pressure(cover)
  # The part of the pressure that must not push particles apart.
  idle_pressure(gauge): "is_full > 0 ? gauge : depth_share(i.support_cover) * min(gauge, 0)"
  # Of two fluids that meet, the lighter gives way (Rezavand et al. 2020). This is twice the share of their relative motion
  # that the particle takes up, and twice the weight of the neighbour's velocity on the face between them.
  yielding(): "same_group || !j.is_fluid ? 1 : 2 * j.rest_density / (i.rest_density + j.rest_density)"
  # Twice the pressure on that face, where the lighter fluid's counts more.
  face_pressures(own, other): yielding() * own + (2 - yielding()) * other
  is_same_fluid(): same_group || j.rest_density == i.rest_density
  # That of the fluid at a solid. A deformable one has a density of its own.
  wet_density(): i.rest_density
  # phases.yaml gives the rest other formulas.
  neighbor_volume(): j.mass / j.rest_density
  own_density(): i.rest_density
  # The speed of sound that the step allows for, and a particle's mass over its inertia.
  signal_speed(): sound_speed_at_rest()
  mobility(): 1
  # Whether a neighbour counts to `fluid_cover`.
  is_company(): j.is_fluid
  # 1 where pressure, and no contact, turns the flow at a wall.
  confinement(): is_full
  # For the diffusion of pressure: the density's rate over the pressure's curvature and h, and 1 for a pair at a shore.
  conductance(): 1 / sound_speed_at_rest()
  shore(): max(i.shore_share, j.shore_share)
  holds_mean_density(): openness == 0

parts:
  - {file: continuity.yaml, also: motion, from: [moved, wall, body]}
  - {file: pressure_diffusion.yaml, also: motion}
  - {file: neighborhood.yaml, also: motion, from: [moved, wall, body]}
  - {file: strain.yaml, also: motion}
  - {file: wall_distance.yaml, also: motion, from: [wall, body], if_read: no_slip_velocity}
  - {file: viscous_gain.yaml, also: motion, from: [moved, wall, body], if_read: viscous_gain}
  # fluids.cpp asks for this field.
  - {file: summed_gravity.yaml, also: motion, from: [moved, wall, body], if_read: summed_gravity}
  - {name: gravity_balance, before: i.acceleration += is_full * (i.summed_gravity - gravity), if_read: summed_gravity}
  - {file: equation_of_state.yaml}
  - {file: sound_damping.yaml, from: [moved, wall, body]}
  - {file: wall_pressure.yaml, also: walls, groups: [wall, body], from: moved}
  - {file: seepage.yaml, groups: body, from: [wall, body]}
  - {file: ../gravity.yaml, name: momentum, from: [moved, wall, body]}
  - {file: pressure_force.yaml, name: momentum, from: [moved, wall, body]}
  - {file: pressure_slope.yaml}
  - {file: noise_damping.yaml}
  - {file: spreading.yaml}
  - {file: wall_release.yaml, from: [wall, body]}
  - {file: wall_contact.yaml, from: [wall, body]}
  - {file: no_slip.yaml, groups: [wall, body], from: moved, if_read: no_slip_velocity, unless_set: no_slip_velocity}
  - {name: no_slip_of_fluids, before: i.no_slip_velocity = i.velocity, if_read: no_slip_velocity, unless_set: no_slip_velocity}

# Velocity Verlet, with the density's rate taken halfway along each move. Sound then neither grows nor limits the step
# more than it must. A field is predicted in place, and its remainder holds the way back, which the next `+=` takes.
step:
  - &kick
    do:
      - {each_field: i.value += dt / 2 * i.rate, except: [density, velocity], motion: false}
      - {each_field: i.value += dt / 2 * mobility() * i.rate, only: velocity}
  - each: &drift i.position += dt / 2 * (i.velocity + i.spreading_velocity)
  - {rates: motion, at: 0.5}
  - set: {openness: "max(abs(i.is_buffer ? 0.5 : i.support_cover < 0.75))", is_full: openness < 1}
  # Spreading and diffusion let the mean density drift. With no surface or opening, the pressure would drift with it.
  - repeat:
      at_most: holds_mean_density()
      do:
        - set:
            mean_kernel_sum: mean(i.kernel_sum)
            density_surplus: "last_mean_kernel_sum > 0 ? 0.98 * density_surplus + dt * mean(i.density_rate / i.rest_density) - (mean_kernel_sum - last_mean_kernel_sum) : 0"
            last_mean_kernel_sum: mean_kernel_sum
  - each: *drift
  - each: i.density -= holds_mean_density() * 0.02 * density_surplus * i.rest_density
  - each: |
      i.compression_rate = i.density_rate
      let density = i.density + dt * i.density_rate
      let parting = parting_pressure(i.support_cover)
      # Away from walls and surfaces, fluid bears tension.
      let tension = 0.02 * i.rest_density * sound_speed^2 * depth_share(i.fluid_cover)
      # Fluid that is pulled further parts, and the density that it lacks goes into its slack.
      let lack = density_of(parting - tension) - density
      let relief = max(lack, -clamp(density - density_of(joining_pressure(i.support_cover)), 0, i.slack))
      i.slack += relief
      i.density += dt * i.density_rate + relief
  - each_field: |
      let predicted = i.value + dt / 2 * i.rate
      i.remainder += i.value - predicted
      i.value = predicted
    except: [density, position, velocity]
    motion: false
  - each_field: |
      let predicted = i.value + dt / 2 * mobility() * i.rate
      i.remainder += i.value - predicted
      i.value = predicted
    only: velocity
  - rates
  - *kick
  # What other terms add to the density's rate.
  - each: i.density += dt * (i.density_rate - i.compression_rate)

time_step: >-
  min(h / (sound_speed * max(max(abs(i.density / i.rest_density)), 1)^3 + max(length(i.velocity))),
  0.25 * sqrt(h / max(length(i.acceleration))))

energy: dot(i.velocity, i.velocity) / 2 + energy_of(i.density)
# That of Mach 1.
runaway_energy: sound_speed^2 / 2
