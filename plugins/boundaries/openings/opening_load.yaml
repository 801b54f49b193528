name: opening_load
doc: The hydrostatic pressure beyond an opening, of the liquids up to their levels and of the gas above them.
parameters:
  depth: {unit: m, default: 0, varies: true, doc: Below the highest level.}
  has_layers: {type: boolean, default: false}
  liquid_load: {unit: kg/m2, default: 0, varies: true, doc: 'With layers, in place of the fluid''s own density times the depth.'}
fields:
  opening_load: {unit: Pa}
  opening_gas_density: {unit: kg/m3}
  opening_gas_top: {unit: m}
step: |
  let gas_depth = i.opening_gas_top + dot(i.position, normalize(gravity)) - max(depth, 0)
  i.opening_load = length(gravity) * ((has_layers ? liquid_load : i.rest_density * max(depth, 0)) + i.opening_gas_density * gas_depth)
