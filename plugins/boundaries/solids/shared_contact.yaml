name: shared_contact
doc: The particles of many bodies share the reaction of a soil or an elastic solid by their nearness. It acts where its giver is.
radius: 2.6 * spacing
pair: |
  let share = (1.001 - distance / radius)^4 * j.reaction / max(j.reaction_weight, 1e-20)
  i.shared_couple -= cross(r, share)
  i.shared_force += share
