name: surface_curvature
doc: How fast the normal turns between the points of the surface that the particles stand for. It is exact on a sphere.
fields:
  turning: {type: real, unit: 1/m, scratch: true}
  extent: {type: real, unit: 1, scratch: true}
  rough_curvature: {type: real, unit: 1/m, scratch: true}
pair: |
  i.turning += surface_weight() * dot(i.normal - j.normal, apart())
  i.extent += surface_weight() * dot(apart(), apart())
after: |
  let bend = clamp(i.turning / (i.extent + 1e-4), -0.7 / spacing, 0.7 / spacing)
  # A surface that would reach a wall at another angle than the contact angle has a kink there.
  let cosine = clamp(-dot(i.normal, normalize(i.solid_slope)), -1, 1)
  let sine = max(sqrt(1 - cosine^2), 0.3)
  let way = clamp((i.solid_gap / max(i.solid_sum, 1e-9) + i.depth * cosine) / sine, 0, radius)
  # A lone particle has no surface.
  let company = smoothstep(0.05, 0.15, i.own_sum - own_volume() * kernel(0))
  let kink = company * (acos(cosine) + bend * way - contact_angle)
  # From the face outwards, the solid's slope adds up to 1/2. So it spreads the whole kink over the kernel.
  # A second fluid as dense as the first would hold a sharp wedge back by some degrees, and there the kink counts by half more.
  let likeness = 4 * i.rest_density * (densities - i.rest_density) / densities^2
  i.rough_curvature = (dimensions - 1) * bend - (2 + likeness) * length(i.solid_slope) * max(sine, sin(contact_angle)) * kink
