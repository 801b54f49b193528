name: shared_force
doc: >-
  A fluid particle has one reaction on a whole group, however many bodies that holds. Each of their particles takes
  its own part of the pressure, and a share of the rest by its nearness. That share acts where the fluid particle is.
  So momentum and angular momentum are kept, whatever the terms.
functions:
  atmosphere(): background_pressure
pair: |
  let volumes = i.mass / i.rest_density * j.mass / j.rest_density
  let share = i.mass / i.rest_density * w * (j.reaction - j.pressure_reaction) / max(j.reaction_weight, 1e-20)
  i.shared_couple -= cross(r, share)
  i.shared_force += share - volumes * (i.pressure + j.pressure - 2 * atmosphere()) * grad_w
