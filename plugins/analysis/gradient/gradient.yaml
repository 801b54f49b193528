name: gradient
doc: |
  The plane through a particle's own value that fits its neighbours' best, by weighted least squares:
  gradient = sum(weight * difference (x) r) * pseudo_inverse(sum(weight * r (x) r)).
# The stage declares the fields and adds the first sum, since both depend on the type of `value`. The weight does
# not quite vanish at the radius, so that a neighbour there still supplies a direction that no other does.
before: |
  i.moments = 0
  i.gradient = 0
pair: |
  let weighted = (1.05 - r2 / radius^2)^2 * r
  let difference = i.value - j.value
  i.moments += outer(weighted, r)
after: |
  i.gradient = i.gradient * pseudo_inverse(i.moments)
