name: stretch
doc: How much longer a drop at the origin is along x than across, by its second moments.
globals:
  elongation: sum(i.mass * (dimensions * i.position.x^2 - dot(i.position, i.position))) / sum(i.mass * dot(i.position, i.position))
