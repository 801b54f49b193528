name: vortex_error
doc: Writes how far the velocity is from that of Taylor and Green's vortices, and their strength, as roots of mean squares.
parameters: {drift: {unit: m/s}, decay: {unit: 1/s}, k: {unit: 1/m, default: 2 * pi}, peak: {unit: m/s, default: 1}}
functions:
  exact(x, y): peak * exp(-decay * t) * vector(-cos(k * x) * sin(k * y), sin(k * x) * cos(k * y))
  swirl(): i.velocity - vector(drift, 0)
globals:
  error: sqrt(mean(length(swirl() - exact(i.position.x - drift * t, i.position.y))^2))
  strength: sqrt(mean(length(swirl())^2))
