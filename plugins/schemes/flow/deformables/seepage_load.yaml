name: seepage_load
doc: Water in the crack under a body pushes a deformable solid as much as it lifts the body.
pair: i.load -= w / i.rest_density * j.seepage_force / max(j.crack_weight, 1e-20)
