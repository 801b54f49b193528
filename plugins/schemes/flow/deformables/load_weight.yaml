name: load_weight
doc: The sum of the weights by which load_sharing.yaml divides a particle's reaction.
fields:
  sharing_weight: {type: real, unit: m3, scratch: true}
pair: i.sharing_weight += j.mass / j.rest_density * (1.001 - distance / radius)^4
