name: density_diffusion
doc: Smooths the density of fluids, less its hydrostatic part (Fourtakas et al. 2019).
parameters:
  delta: {default: 0.1, min: 0, doc: Its strength.}
groups: [fluid]
pair: |
  # The equation of state is taken as linear here, which is off by 3 g depth / c^2 of a small correction.
  let hydrostatic = -i.rest_density / sound_speed^2 * dot(gravity, r)
  # The ratio keeps two fluids from evening out their densities.
  let excess = j.density * (i.rest_density / j.rest_density) - i.density - hydrostatic
  i.density_rate -= 2 * delta * h * sound_speed * excess * kernel_slope(distance) * j.mass / j.density
