# many_bodies.cpp declares the field, for each group of many bodies.
name: contact_weight
doc: The sum of the weights by which shared_contact.yaml divides a deformable particle's reaction.
radius: 2.6 * spacing
pair: i.reaction_weight += (1.001 - distance / radius)^4
