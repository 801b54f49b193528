name: bubble_drag
doc: A particle of gas that is alone in a liquid is a bubble too small to resolve. It keeps near the liquid's velocity.
before: |
  let slip = i.foreign_slip / max(i.foreign_sum, 1e-6)
  let rate = min(0.04 * sound_speed + length(slip), 0.5 * sound_speed) / h
  i.acceleration -= i.is_gas * smoothstep(0.5, 0.8, i.foreign_share) * rate * slip / i.mobility
