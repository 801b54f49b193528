name: tensors
doc: Invariants of a stress or a strain. In 2-D, `across` is its part normal to the plane, and in 3-D it is zero.
functions:
  "mean_part(tensor, across)": (trace(tensor) + across) / 3
  "deviator(tensor, across)": tensor - mean_part(tensor, across) * identity
  "deviator_across(tensor, across)": "dimensions == 2 ? across - mean_part(tensor, across) : 0"
  # J2, the second invariant of the deviator.
  "shear_squared(tensor, across)": (trace(deviator(tensor, across) * deviator(tensor, across)) + deviator_across(tensor, across)^2) / 2
  "von_mises_of(tensor, across)": sqrt(3 * max(shear_squared(tensor, across), 0))
