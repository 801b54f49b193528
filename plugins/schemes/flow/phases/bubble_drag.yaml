name: bubble_drag
doc: A particle of gas that is alone in a liquid is a bubble too small to resolve. It keeps near the liquid's velocity.
pair: |
  let slip = i.velocity - j.velocity
  let rate = min(0.04 * sound_speed + length(slip), 0.5 * sound_speed) / h
  let is_alone = (i.is_gas && !j.is_gas) * smoothstep(0.5, 0.8, i.foreign_share)
  i.acceleration -= is_alone / i.mobility * rate * neighbor_volume() * w * slip
