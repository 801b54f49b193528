doc: >-
  What a scheme gains for elastic solids. They cross each of its steps first, in sub-steps of the leapfrog method, under the
  load that they had at its start. The fluid then sees them move at their mean velocity, and a last kick makes up for the
  load's change. So the two exchange the same momentum, and a steady load shakes nothing.

variables:
  # deformables.cpp sets these three before each step. The last is 1 while anything else acts on the solids.
  sub_steps: 1
  usual_step: 1
  is_coupled: 0
  sub_step: 0

functions:
  wet_density(): i.wet_density
  # A partner answers a step late, and would feed the vibrations that are faster than that. A standard linear solid damps
  # those, and leaves slower ones nearly alone.
  inner_acceleration(): i.elastic_acceleration + 0.2 * is_coupled * (i.elastic_acceleration - i.lagged_acceleration)
  lag_share(): 1 / (1 + max(sub_steps / 2, 2))
  sub_step_acceleration(): >-
    i.drive + (1 - i.is_held) * (inner_acceleration() - i.damping / (1 + i.damping * dt / sub_steps) * (i.velocity - carried_velocity()))

parts:
  - {file: deformation.yaml, also: elastic_sub_step, groups: elastic}
  - {file: elastic_force.yaml, also: elastic_sub_step, groups: elastic}
  - {file: elastic_state.yaml, also: elastic_surface, groups: elastic}
  - {file: elastic_energy.yaml, groups: elastic, if_read: strain_energy}
  - {name: weight_of_elastics, groups: elastic, before: i.acceleration += gravity}

step:
  - groups: elastic
    each: |
      i.last_displacement = i.displacement
      i.last_remainder = i.displacement_remainder
      i.last_velocity = i.velocity
      i.last_load = i._applied_acceleration + i.load
      i.drive = i.is_held ? carried_acceleration() : i.last_load
      i.velocity = i.is_held ? carried_velocity() - dt / 2 * carried_acceleration() : i.velocity
      i.clamp_surplus = -i.is_on_body * inner_acceleration() / 2
  - repeat:
      at_most: sub_steps
      count: sub_step
      do:
        # Both sums are Kahan's. With its remainder, a displacement of metres still resolves a strain of 1e-7.
        - groups: elastic
          each: |
            let share = sub_step == 1 ? 0.5 : 1
            let kick = share * dt / sub_steps * sub_step_acceleration() + i.velocity_remainder
            let velocity = i.velocity + kick
            i.velocity_remainder = kick - (velocity - i.velocity)
            i.velocity = velocity
            let drift = dt / sub_steps * velocity + i.displacement_remainder
            let displacement = i.displacement + drift
            i.displacement_remainder = drift - (displacement - i.displacement)
            i.displacement = displacement
            i.clamp_surplus += i.is_on_body * share / sub_steps * inner_acceleration()
            i.lagged_acceleration += share * lag_share() * (i.elastic_acceleration - i.lagged_acceleration)
        - elastic_sub_step
  - groups: elastic
    each: |
      i.velocity_remainder += dt / 2 / sub_steps * sub_step_acceleration()
      i.end_velocity = i.velocity
      i.clamp_surplus += i.is_on_body * (1 / sub_steps - 1) * inner_acceleration() / 2
      i.lagged_acceleration += lag_share() / 2 * (i.elastic_acceleration - i.lagged_acceleration)
      i.velocity = ((i.displacement - i.last_displacement) + (i.displacement_remainder - i.last_remainder)) / dt
      # The fluid beside a light solid would answer each acceleration with a greater one, so it sees a running mean.
      i.acceleration += (i.velocity - i.mean_velocity - dt * i.acceleration) / (i.smoothing_steps * usual_step)
      i.mean_velocity = i.velocity
      i.position += dt / 2 * i.velocity
  - {rates: elastic_surface, at: 0.5}
  - inner_start
  - {groups: elastic, each: i.position += dt / 2 * i.velocity}
  - inner_end
  - groups: elastic
    each: |
      let load = i._applied_acceleration + i.load
      let kick = i.velocity_remainder + (1 - i.is_held) * dt / 2 * (load - i.last_load)
      i.velocity = i.end_velocity + kick
      i.velocity_remainder = kick - (i.velocity - i.end_velocity)
      # The surplus is the impulse that a body would miss if it took only the forces at the ends of the step.
      i.clamp_force = i.is_held * i.mass * (inner_acceleration() + i.clamp_surplus + load - (i.velocity - i.last_velocity) / dt)
