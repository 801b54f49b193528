name: load_sharing
doc: A deformable solid's particles share the force that each neighbour exerts on that solid, by their nearness. None is lost.
pair: i.load += (1.001 - distance / radius)^4 / i.rest_density * j.reaction / max(j.sharing_weight, 1e-30)
