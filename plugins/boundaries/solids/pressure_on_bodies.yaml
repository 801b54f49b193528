# many_bodies.cpp declares the fields, for each group of many bodies. shared_force.yaml reads them.
name: pressure_on_bodies
doc: The part of a fluid particle's reaction on a group that is plain pressure, and the sum of the weights for the rest.
functions:
  atmosphere(): background_pressure
pair: |
  let volumes = i.mass / i.rest_density * j.mass / j.rest_density
  i.pressure_reaction += volumes * (i.pressure + j.pressure - 2 * atmosphere()) * grad_w
  i.reaction_weight += j.mass / j.rest_density * w
