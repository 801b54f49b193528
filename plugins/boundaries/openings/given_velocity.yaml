name: given_velocity
doc: |
  The pressure beyond the opening is the fluid's. The velocity yields to swings of that pressure about its running mean
  just as more fluid would, by swing / (density c), so that sound passes out (Poinsot and Lele 1992, Negi et al. 2020).
parameters:
  inward: {type: vector, unit: 1, default: 0}
  velocity: {type: vector, unit: m/s, default: 0, varies: true}
  own_sound_speed: {unit: m/s, default: 0, doc: 'The fluid''s, if it is not the scheme''s.'}
fields:
  opening_memory: {unit: s, doc: The time over which the mean is taken.}
step: |
  let still = background_pressure + i.opening_load
  let least = 1e-9 * kernel(0)
  i.pressure = i.opening_is_sampled ? (i.opening_pressure + least * still) / (i.opening_weight + least) : i.pressure
  let piezometric = i.pressure - i.rest_density * dot(gravity, i.position)
  let inherited = i.opening_mean_weight > 0 ? i.opening_mean_sum / i.opening_mean_weight : piezometric
  let mean = dt == 0 ? piezometric : i.opening_is_settled ? i.opening_mean : inherited
  i.opening_mean = mean + (piezometric - mean) * dt / i.opening_memory
  i.opening_is_settled = i.opening_weight > 0
  let swing = i.opening_is_settled * (piezometric - i.opening_mean)
  i.velocity = velocity - swing / (i.rest_density * (own_sound_speed > 0 ? own_sound_speed : sound_speed)) * inward
