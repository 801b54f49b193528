name: bonds
doc: What the terms of an elastic solid share.
functions:
  bond(d): "same_group ? j.mass / (j.rest_density * j.own_spacing^dimensions) * (1 - d / (1.7 * j.own_spacing))^3 : 0"
  relative_displacement(): (i.displacement - j.displacement) + (i.displacement_remainder - j.displacement_remainder)
  elastic_strain(): strain_of(i.displacement_slope) + i.strain_relief
  # With the shear modulus, the hourglass energy is about the bending energy that lies within each particle's own cell.
  hourglass_stiffness(): i.shear_modulus / (1 + i.softening) * trace(i.inverse_moments) / dimensions
  # The first held row stands half a spacing behind the clamp's face. This much stiffer, it holds as the face would.
  grip(): 1 + 1.5 * i.is_held
