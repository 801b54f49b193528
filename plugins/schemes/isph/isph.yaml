scheme: isph
doc: >-
  Incompressible SPH by projection. Each step solves for the pressure that keeps the fluid's volume, so no sound limits its
  length. Walls and bodies always take part.
kinds: [fluid]

parameters:
  time_step: {unit: s, default: 0, min: 0, doc: 'The longest step. At 0 only the flow, the terms and the output times limit it.'}
  first_step: {unit: s, default: 0.001, positive: true, doc: 'Without a `time_step`, steps grow from this by at most a tenth each.'}
  cfl: {unit: 1, default: 0.25, positive: true, doc: The step is at most cfl h / max|v|.}
  greatest_suction: {unit: Pa, default: 1e5, min: 0, doc: 'Where there is a free surface, the pressure falls no further than this below the air''s.'}
  tolerance: {unit: 1, default: 0.01, positive: true, max: 0.5, doc: The share of its first residual at which a solver stops.}
  max_iterations: {type: integer, unit: 1, default: 1000, min: 1, doc: Of each solver in a step. One that needs more gets a warning.}

define:
  # On a narrower kernel, no arrangement that a flow leaves keeps the kernel sum within 0.1 %.
  - {h: 1.65 * spacing, background_pressure: 0}
  - {support: 2 * h, file: ../../support/smoothing_kernels/wendland.yaml}
  # On the whole kernel, `viscosity` would be too weak for small eddies.
  - {viscous_width: 0.8}

variables:
  # The step's rounds of the solvers for the pressure and for implicit viscosity.
  iterations: 0
  viscous_iterations: 0
  # The mean of |density / rest density - 1|.
  density_error: 0
  steps_taken: 0
  # In s, as are the next two.
  last_wanted_step: 0
  # The length of the recent steps. One that is cut short for an output does only its share of each correction.
  usual_step: 0
  # The wanted step, within four times the usual one. A light body's is shorter than this by the root of its lightness.
  free_step: 0
  # 1 while the fluids have no free surface. Only differences of pressure then matter.
  is_full: 0
  # In Pa: the mean pressure of a full vessel, and otherwise 0.
  pressure_level: 0
  # 1 while the pressure at the start is sought.
  is_settling: 0
  is_viscous: 0
  viscous_stage: 0
  # In s: how far the time of that stage lies after the middle of the step.
  friction_lead: 0
  round: 0
  # Of each solver: the residual's norm, its goal, the share of the last search direction that stays, and the move along it.
  pressure_norm: 0
  pressure_goal: 0
  pressure_turn: 0
  pressure_stride: 0
  volume_norm: 0
  volume_goal: 0
  volume_turn: 0
  volume_stride: 0
  viscous_norm: 0
  viscous_goal: 0
  viscous_turn: 0
  viscous_stride: 0

fields:
  spread_glide: {type: vector, unit: m, doc: The last move towards an even spread.}
  start_velocity: {type: vector, unit: m/s}
  trial_velocity: {type: vector, unit: m/s, doc: The velocity whose divergence the projection removes.}
  total_acceleration: {type: vector, unit: m/s2, doc: Of all forces but the pressure.}
  body_drag: {type: vector, unit: m/s2, doc: The bodies' implicit friction in the last step.}
  # The solvers' unknowns.
  pressure_potential: {type: real, unit: kg/m, doc: The change of pressure times the square of the step.}
  volume_potential: {type: real, unit: kg/m, doc: Its slope over the density is the shift that restores the volume.}
  viscous_velocity: {type: vector, unit: m/s, doc: The velocity at the end of a stage of implicit viscosity.}
  first_viscous_velocity: {type: vector, unit: m/s}
  viscous_base: {type: vector, unit: m/s, doc: That velocity without the stage's own friction.}
  # A scale is Jacobi's preconditioner, a guess is the residual times that, and an image is what the operator makes of a field.
  pressure_residual: {type: real, unit: 1}
  pressure_scale: {type: real, unit: kg/m}
  pressure_guess: {type: real, unit: kg/m}
  pressure_search: {type: real, unit: kg/m}
  pressure_search_image: {type: real, unit: 1}
  volume_residual: {type: real, unit: 1}
  volume_scale: {type: real, unit: kg/m}
  volume_guess: {type: real, unit: kg/m}
  volume_search: {type: real, unit: kg/m}
  volume_search_image: {type: real, unit: 1}
  viscous_residual: {type: vector, unit: m/s}
  viscous_scale: {type: real, unit: 1}
  viscous_guess: {type: vector, unit: m/s}
  viscous_search: {type: vector, unit: m/s}
  viscous_search_image: {type: vector, unit: m/s}

functions:
  # For the parts that it shares with flow.
  neighbor_volume(): j.mass / j.rest_density
  speed_step(): cfl * h / max(max(max(abs(i.neighbor_speed)), max(length(i.velocity))), 1e-9)
  # The symmetric pressure force is a spring whose stiffness goes with the pressure.
  force_step(): >-
    cfl * sqrt(h / max(max(max(length(i.acceleration)), 0.36 * max(abs((i.pressure - pressure_level) / i.rest_density)) / h), 1e-18))
  # Impacts and contacts have forces that grow as the step shrinks, so it follows the forces only slowly.
  wanted_step(): >-
    min(min(speed_step(), max(force_step(), (steps_taken > 1) * 0.97 * last_wanted_step)),
    time_step > 0 ? time_step : steps_taken > 0 ? 1.1 * last_wanted_step : first_step)
  # Of the divergence that the velocity has at the step's start, the projection removes this share.
  removed_share(): (1 - is_settling) * dt / usual_step

  # Sums over a full lattice, of the kernel or of its slope's moment. `n` is a squared distance in spacings.
  "lattice_point(n, is_moment)": >-
    sqrt(n) * spacing >= support ? 0 : spacing^dimensions *
    (is_moment ? (n > 0) * -kernel_slope(sqrt(max(n, 1)) * spacing) * n * spacing^2 / dimensions : kernel(sqrt(n) * spacing))
  "lattice_line(n, m)": lattice_point(n, m) + 2 * (lattice_point(n + 1, m) + lattice_point(n + 4, m) + lattice_point(n + 9, m) + lattice_point(n + 16, m))
  "lattice_plane(n, m)": lattice_line(n, m) + 2 * (lattice_line(n + 1, m) + lattice_line(n + 4, m) + lattice_line(n + 9, m) + lattice_line(n + 16, m))
  on_lattice(m): lattice_plane(0, m) + (dimensions == 3) * 2 * (lattice_plane(1, m) + lattice_plane(4, m) + lattice_plane(9, m) + lattice_plane(16, m))
  lattice_sum(): on_lattice(0)
  # The slope that the pressure force gives for a slope of 1.
  lattice_moment(): on_lattice(1)
  # The integral of W x^2, by the midpoint rule over eight shells.
  shell_moment(share): kernel(share * support) * (share * support)^(dimensions + 1) * support / 8
  second_moment(): >-
    (dimensions == 2 ? pi : 4 * pi / 3) * (shell_moment(1 / 16) + shell_moment(3 / 16) + shell_moment(5 / 16) + shell_moment(7 / 16)
    + shell_moment(9 / 16) + shell_moment(11 / 16) + shell_moment(13 / 16) + shell_moment(15 / 16))
  excess_density(): i.density / i.rest_density - 1
  density_share(other): other / (i.rest_density + other)
  # These bear no suction: the outer layer, the fluid on a solid near it, and a particle that is buried in solids.
  can_part(): >-
    i.solid_nearness > 0.65 ||
    (!is_full && (i.exposure_to_air > 0.5 || (i.surface_nearness > 0 && i.support_cover - i.fluid_cover > 0.02)))
  borne(pressure): "can_part() ? max(pressure, 0) : is_full ? pressure : max(pressure, -greatest_suction)"

  # The move of conjugate gradients. A solver that is far ahead of the other rests.
  "stride(norm, goal, curvature, turn, last)": "norm > 1e-4 * goal ? norm / (curvature - (last > 0 ? turn * norm / last : 0)) : 0"

  own_viscosity(): i.rest_density * i.stiff_viscosity
  # Times outer(r, r), the rate at which friction evens out two velocities.
  "bond(d, volume, dynamic)": "-2 * dynamic / i.rest_density * volume * kernel_slope(d) / second_moment()"
  # The harmonic mean keeps the stress continuous between two fluids.
  "harmonic_mean(a, b)": 2 * a * b / max(a + b, 1e-30)
  # Where a fluid with `viscosity` meets a stiff one, this takes the friction that the explicit term leaves out.
  "fluid_bond(d, volume, density, stiff, explicit)": >-
    bond(d, volume, harmonic_mean(own_viscosity() + i.rest_density * i.apparent_viscosity, density * (stiff + explicit))
    - harmonic_mean(i.rest_density * i.apparent_viscosity, density * explicit))
  # The velocity is continued into a solid along the line through the solid's own on its face (Morris et al. 1997).
  "solid_bond(offset, d, volume)": bond(d, volume, own_viscosity()) * max(abs(dot(offset, i.mirror_slope)), 1) * (1 - i.solid_dryness)
  # How fast two particles part in a stage, times their distance. The places are those of the step's middle, where a
  # rigid turn would seem to shrink.
  "parting(slip, offset, slope, old_slip)": dot(slip - friction_lead * (slope * old_slip), offset)
  stage_share(): 1 - sqrt(0.5)
  stage_step(): stage_share() * dt
  frictionless_velocity(): i.trial_velocity + (1 - removed_share()) * i.start_velocity

parts:
  - {file: surroundings.yaml, also: geometry, from: [moved, wall, body]}
  - {file: body_surroundings.yaml, also: geometry, from: body}
  - {file: solid_gap.yaml, also: geometry, from: [wall, body]}
  - {file: slopes.yaml, also: geometry}
  - {file: summed_density.yaml, also: geometry, derives: density}
  - {file: pressure_filter.yaml, also: geometry}
  - {file: ../flow/viscous_gain.yaml, also: geometry, from: [moved, wall, body], if_read: viscous_gain}
  - {file: ../gravity.yaml}
  - {file: jump_damping.yaml}
  - {file: burial.yaml, from: [wall, body]}
  - {file: ../wcsph/no_slip.yaml, groups: [wall, body], from: moved, if_read: no_slip_velocity, unless_set: no_slip_velocity}
  - {name: no_slip_of_fluids, before: i.no_slip_velocity = i.velocity, if_read: no_slip_velocity, unless_set: no_slip_velocity}
  - {file: solid_pressure.yaml, also: pressure_terms, groups: [wall, body], from: moved}
  - {file: pressure_gradient.yaml, also: pressure_terms, from: [moved, wall, body]}
  - {file: body_lead.yaml, also: compression_terms, groups: body}
  - {file: solid_compression.yaml, also: compression_terms, groups: [wall, body], from: moved}
  - {file: compression.yaml, also: compression_terms, from: [moved, wall, body]}
  - {file: poisson_operator.yaml}
  # The stage implicit_viscosity takes its place.
  - name: viscosity_of_isph
    fields: {stiff_viscosity: {type: real, unit: m2/s, scratch: true}}
    before: i.stiff_viscosity += 0
  - {file: wall_grip.yaml, also: grip_terms, from: wall}
  - {file: body_grip.yaml, also: grip_terms, from: body}
  - {file: fluid_friction.yaml, also: friction_terms}
  - {file: wall_friction.yaml, also: friction_terms, from: wall}
  - {file: body_friction.yaml, also: friction_terms, from: body}
  - {file: viscous_operator.yaml}
  - {file: even_spread.yaml, from: [moved, wall, body]}
  - {file: shifts.yaml, from: [moved, wall, body]}

# Position Verlet: half a move, the forces and the projection in the middle of the step, and the other half.
step:
  - set:
      last_wanted_step: wanted_step()
      usual_step: max(dt, min(last_wanted_step, 0.9 * usual_step))
      free_step: clamp(last_wanted_step, usual_step, 4 * usual_step)
  - each: i.position += dt / 2 * i.velocity

  # A descent with momentum, but none near a free surface, where an overshoot would not be drawn back. A particle takes the
  # velocity of the place to which it shifts. The descent need not reach its goal, so it ends without a warning.
  - repeat:
      until: round >= 12 || (round >= 2 && mean(abs(i.spread_excess)) < 7e-4) || max(length(i.spread_glide)) < 1e-5 * spacing
      at_most: 12
      count: round
      do:
        - {rates: even_spread, at: 0.5}
        - each: |
            i.spread_glide = (round > 1) * 0.75 * (1 - i.surface_nearness) * i.spread_glide + i.spread_move
            i.position += i.spread_glide
            i.velocity += (1 - i.surface_nearness) * (i.velocity_slope * i.spread_glide)

  - each: i.start_velocity = i.velocity
  # A field is predicted in place. Its remainder holds the way back, which the next `+=` takes.
  - each_field: |
      let predicted = i.value + dt / 2 * i.rate
      i.remainder += i.value - predicted
      i.value = predicted
    motion: false
  - {rates: geometry, at: 0.5}
  - set:
      is_full: max(abs(i.support_cover < 0.78 - 0.08 * is_full)) == 0
      density_error: mean(abs(excess_density()))
      pressure_level: is_full * mean(i.pressure)
      iterations: 0
      viscous_iterations: 0
  - {rates: others, at: 0.5}
  - each: |
      i.total_acceleration = i.acceleration
      # The last pressure is the first guess. It fades where it would hold fluid up across a gap.
      i.pressure += dt / usual_step * (i.pressure_smoothing - can_part() * 0.3 * smoothstep(0.02, 0.15, i.free_room) * i.pressure)
  - set: {is_viscous: max(abs(i.stiff_viscosity)) > 0}

  # The first step has no pressure to start from, so it first projects the forces alone, several times.
  - repeat:
      at_most: "steps_taken > 0 ? 1 : 12"
      count: round
      do:
        - set: {is_settling: steps_taken == 0 && round < 12}
        - {rates: pressure_terms, at: 0.5}
        - each: i.trial_velocity = removed_share() * i.start_velocity + dt * (i.total_acceleration + i.acceleration)

        # Implicit viscosity, in the two stages of Alexander's (1977) method. It has second order, and damps stiff modes.
        - repeat:
            at_most: is_viscous && !is_settling
            do:
              - {rates: grip_terms, at: 0.5}
              - repeat:
                  at_most: 2
                  count: viscous_stage
                  do:
                    - set: {friction_lead: "(viscous_stage == 1 ? stage_step() : dt) - dt / 2"}
                    - each: |
                        let is_first = viscous_stage == 1
                        let change = i.viscous_velocity - i.viscous_base
                        i.first_viscous_velocity = i.viscous_velocity
                        i.viscous_base = is_first ? mix(i.start_velocity, frictionless_velocity(), stage_share()) :
                          frictionless_velocity() + (1 / stage_share() - 1) * change
                        i.viscous_velocity = mix(i.start_velocity, i.velocity, is_first ? 2 * stage_share() : 2)
                    - {rates: friction_terms, at: 0.5}
                    - each: |
                        i.viscous_scale = 1 / (1 + stage_step() * (i.viscous_diagonal + trace(i.wall_grip + i.grip_share * i.body_grip) / dimensions))
                        i.viscous_residual = i.viscous_base + stage_step() * i.acceleration - i.viscous_velocity
                        i.viscous_guess = i.viscous_scale * i.viscous_residual
                        i.viscous_search = 0
                        i.viscous_search_image = 0
                    - set:
                        viscous_norm: 0
                        viscous_goal: >-
                          max(tolerance^4 * mean(i.mass * dot(i.viscous_guess, i.viscous_residual)),
                          1e-13 * mean(i.mass * i.viscous_scale * dot(i.velocity, i.velocity)), 1e-30)
                    - repeat:
                        do:
                          - {rates: viscous_operator, at: 0.5}
                          - set:
                              viscous_iterations: viscous_iterations + 1
                              viscous_turn: "viscous_norm > 0 ? mean(i.mass * dot(i.viscous_guess, i.viscous_residual)) / viscous_norm : 0"
                              viscous_norm: mean(i.mass * dot(i.viscous_guess, i.viscous_residual))
                              viscous_stride: stride(viscous_norm, viscous_goal, mean(i.mass * dot(i.viscous_guess, i.viscous_image)), viscous_turn, viscous_stride)
                          - each: |
                              i.viscous_search = i.viscous_guess + viscous_turn * i.viscous_search
                              i.viscous_search_image = i.viscous_image + viscous_turn * i.viscous_search_image
                              i.viscous_velocity += viscous_stride * i.viscous_search
                              i.viscous_residual -= viscous_stride * i.viscous_search_image
                              i.viscous_guess = i.viscous_scale * i.viscous_residual
                        until: viscous_norm <= viscous_goal
                        at_most: max_iterations
              # The fluid takes the solver's velocity. The stages' mean gives the solids their reactions.
              - each: |
                  let change = i.viscous_velocity - frictionless_velocity()
                  i.total_acceleration += change / dt
                  i.trial_velocity += change
                  i.viscous_velocity = mix(i.first_viscous_velocity, i.viscous_velocity, stage_share())
              - set: {friction_lead: 0}
              - {rates: friction_terms, at: 0.5}
              - each: i.body_drag = i.next_body_drag

        # The projection.
        - {rates: compression_terms, at: 0.5}
        - each: |
            let is_parted = can_part() && i.pressure <= 0 && i.trial_compression <= 0
            i.pressure_scale = is_parted ? 0 : 1 / (i.poisson_diagonal + i.air_leakage + i.body_give)
            i.volume_scale = 1 / (i.poisson_diagonal + i.air_leakage)
            i.pressure_residual = i.trial_compression - is_full * mean(i.trial_compression)
            i.volume_residual = (1 - is_settling) * (excess_density() - is_full * mean(excess_density()))
            i.pressure_guess = i.pressure_scale * i.pressure_residual
            i.volume_guess = i.volume_scale * i.volume_residual
            i.pressure_potential = 0
            i.volume_potential = 0
            i.pressure_search = 0
            i.volume_search = 0
            i.pressure_search_image = 0
            i.volume_search_image = 0
        - set:
            pressure_norm: 0
            volume_norm: 0
            # The floors are a change of volume of 1e-9 a step, and an error of the density of 3e-5.
            pressure_goal: max(tolerance^2 * mean(i.pressure_guess * i.pressure_residual), 1e-18 * mean(i.pressure_scale))
            volume_goal: max(tolerance^2 * mean(i.volume_guess * i.volume_residual), 1e-9 * mean(i.volume_scale))
        # Conjugate gradients in the form of Chronopoulos and Gear (1989), whose sums are all taken at one time.
        - repeat:
            do:
              - {rates: poisson_operator, at: 0.5}
              - set:
                  iterations: iterations + 1
                  pressure_turn: "pressure_norm > 0 ? mean(i.pressure_guess * i.pressure_residual) / pressure_norm : 0"
                  pressure_norm: mean(i.pressure_guess * i.pressure_residual)
                  pressure_stride: stride(pressure_norm, pressure_goal, mean(i.pressure_guess * i.pressure_image), pressure_turn, pressure_stride)
                  volume_turn: "volume_norm > 0 ? mean(i.volume_guess * i.volume_residual) / volume_norm : 0"
                  volume_norm: mean(i.volume_guess * i.volume_residual)
                  volume_stride: stride(volume_norm, volume_goal, mean(i.volume_guess * i.volume_image), volume_turn, volume_stride)
              - each: |
                  i.pressure_search = i.pressure_guess + pressure_turn * i.pressure_search
                  i.pressure_search_image = i.pressure_image + pressure_turn * i.pressure_search_image
                  i.pressure_potential += pressure_stride * i.pressure_search
                  i.pressure_residual -= pressure_stride * i.pressure_search_image
                  i.pressure_guess = i.pressure_scale * i.pressure_residual
                  i.volume_search = i.volume_guess + volume_turn * i.volume_search
                  i.volume_search_image = i.volume_image + volume_turn * i.volume_search_image
                  i.volume_potential += volume_stride * i.volume_search
                  i.volume_residual -= volume_stride * i.volume_search_image
                  i.volume_guess = i.volume_scale * i.volume_residual
            until: pressure_norm <= pressure_goal && volume_norm <= volume_goal
            at_most: max_iterations
        - each: |
            let pressure = i.pressure + (i.pressure_potential - is_full * mean(i.pressure_potential)) / dt^2
            i.pressure = borne(pressure)

  - {rates: pressure_terms, at: 0.5}
  - {rates: shifts, at: 0.5}
  - each: i.acceleration += i.total_acceleration
  # Stiff friction hides most of a pressure's effect from the projection. This makes up for that (Timmermans et al. 1996).
  # Beside a body it is in series with the give of its face.
  - each: |
      let stiffness = 1.5 * own_viscosity() / dt
      let pressure = i.pressure + stiffness / (1 + 2 * stiffness * i.body_give * dt^2) * (i.trial_compression - is_full * mean(i.trial_compression))
      i.pressure = borne(pressure)
  - {each_field: i.value += dt * i.rate, motion: false}
  - each: i.position += dt / 2 * i.velocity + i.next_shift
  - set: {steps_taken: steps_taken + 1}

time_step: wanted_step()

energy: dot(i.velocity, i.velocity) / 2
# There is no speed of sound to compare with, so only a speed of over 1000 km/s counts as a runaway.
runaway_energy: 1e12
