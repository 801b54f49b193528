name: my_plugin
doc: Viscous friction between neighbours (Morris et al. 1997), and the heat that it makes.
parameters:
  viscosity: {unit: m2/s, min: 0, doc: Kinematic viscosity.}
fields:
  heat: {type: real, unit: J/kg, rate: heating}
source: my_plugin.cl
# The kernels of each evaluation of the rates. Others may be named under `start` and `step`.
passes: [add_friction]
time_step: 0.125 * h^2 / viscosity
