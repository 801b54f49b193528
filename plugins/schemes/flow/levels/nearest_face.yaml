name: nearest_face
doc: >-
  Where on a solid a particle pushes. That place decides which level's push counts. The particle's own would not do, since a
  coarse one pushes from farther away than a fine one.
fields:
  face_offset: {type: vector, unit: m, scratch: true}
  face_weight: {unit: 1, scratch: true}
pair: |
  # The nearest count most, since a mean over a curved face lies inside the solid.
  let weight = (w / kernel(0))^4
  i.face_offset += weight * (j.wall_depth * j.wall_normal - r)
  i.face_weight += weight
