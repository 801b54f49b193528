name: wall_distance
doc: For no_slip.yaml, a particle's distance from the nearest face.
fields:
  wall_gap: {type: real, unit: m, scratch: true}
pair: |
  let along = dot(r, j.wall_normal)
  let aside = length(r - along * j.wall_normal) - min(j.wall_depth, spacing / 2)
  i.wall_gap min= max(abs(along) - j.wall_depth, aside)
after: |
  i.wall_gap = min(i.wall_gap, radius)
