name: shifting
doc: |
  Keeps the particles evenly spread, by moving them a little apart from the flow (Sun et al. 2019, Michel et al. 2022).
  It acts where the fluid is being deformed, and fades out towards a free surface.
fields:
  crowding: {type: vector, unit: 1/m, scratch: true}
  shifting_compression: {type: vector, scratch: true}
  shifting_speed: {type: real, scratch: true}
  shifting_cover: {type: real, scratch: true}
  shifting_brake: {type: real, scratch: true}
  exposure: {type: real}
groups: [fluid]
from: [fluid, wall, body]
start: |
  i.exposure = 1
pair: |
  let slope = j.mass / j.density * kernel_slope(distance)
  i.crowding += (1 + 0.2 * (w / kernel(spacing))^4) * slope * r
  i.shifting_compression += (j.is_fluid ? 2 : 1) * slope * r
  i.shifting_cover -= slope * r2 / dimensions
  i.shifting_speed max= abs(dot(i.velocity - j.velocity, r))
  i.shifting_brake max= j.exposure * (1 - r2 / radius^2)
after: |
  let speed = max(i.shifting_speed, 0) / radius
  let own = 1 - smoothstep(0.72, 0.85, i.shifting_cover)
  let freedom = 1 - clamp(max(own, 2 * i.shifting_brake), 0, 1)
  let push = -min(20 * speed, 0.5 * sound_speed) * h * i.crowding
  let shift = freedom * push * min(1, 0.75 * speed / max(length(push), 1e-30))
  i.shifting_velocity += shift
  i.density_rate += i.density * dot(shift, i.shifting_compression)
step: |
  i.exposure = 1 - smoothstep(0.72, 0.85, i.shifting_cover)
