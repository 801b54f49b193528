# A plugin. It declares the temperature as heat_conduction.yaml does, so the two share it.
name: buoyancy
doc: Warm fluid rises, in Boussinesq's approximation, where heat changes its weight but not its density.
parameters:
  expansion: {unit: 1/K, doc: The coefficient of thermal expansion.}
  reference: {unit: K, doc: The temperature at which the fluid has its rest density.}
fields:
  temperature: {type: real, unit: K, rate: heating}
before: |
  i.acceleration -= expansion * (i.temperature - reference) * gravity
