name: interface_place
doc: >-
  What a particle sees of other fluids, and the way to the nearest face of one. Each particle estimates that way
  by itself. The estimates are then smoothed along the face, so that all layers of particles agree on where it is.
fields:
  body_acceleration: {type: vector, unit: m/s2, scratch: true}
  solid_kernel_sum: {type: real, unit: 1, scratch: true}
  solid_kernel_slope: {type: vector, unit: 1/m, scratch: true}
  foreign_sum: {type: real, unit: 1, scratch: true}
  foreign_slope: {type: vector, unit: 1/m, scratch: true}
  foreign_pull: {type: vector, unit: m/s2, scratch: true, doc: Gravity times the kernel's moments over solids and other fluids.}
  foreign_share: {type: real, unit: 1, scratch: true, doc: Of the kernel's open space.}
  gas_share: {type: real, unit: 1, scratch: true, doc: 'The same of gases, around a liquid.'}
  gas_pressure: {type: real, unit: Pa, scratch: true}
  rough_to_interface: {type: vector, unit: m, scratch: true}
  to_interface: {type: vector, unit: m, scratch: true}
  to_interface_weight: {type: real, unit: 1, scratch: true}
passes:
  - pair: |
      let solid = !j.is_fluid * neighbor_volume()
      let foreign = (j.is_fluid && !is_same_fluid()) * neighbor_volume()
      i.solid_kernel_sum += solid * w
      i.solid_kernel_slope += solid * grad_w
      i.foreign_sum += foreign * w
      i.foreign_slope += foreign * grad_w
      i.foreign_pull -= (foreign + solid) * dot(gravity + i.body_acceleration, r) * grad_w
      i.gas_share += (j.is_gas && !i.is_gas) * foreign * w
      i.gas_pressure += (j.is_gas && !i.is_gas) * foreign * w * j.pressure
    after: |
      let open = max(1 - i.solid_kernel_sum, 0.05)
      i.foreign_share = i.foreign_sum / open
      let share = clamp(i.foreign_share, 1e-4, 0.5)
      let odds = log((1 - share) / share)
      # A fit to the depth below a plane at which Wendland's kernel has that share.
      let depth = 0.34 * h * odds / (1 + 0.07 * odds)
      # Beside a wall, the share is that at the centre of the open space. The kernel's variance is 0.28 h^2.
      let centre = -0.28 * h^2 * i.solid_kernel_slope / open
      i.rough_to_interface = centre + depth * normalize(i.foreign_slope + i.foreign_share * i.solid_kernel_slope)
      i.gas_pressure = i.gas_pressure / max(i.gas_share, 1e-6)
      i.gas_share = i.gas_share / open
  - from: moved
    pair: |
      let way = j.rough_to_interface - r
      let aside = way - i.rough_to_interface
      # The other fluid's outer layer counts most, since all layers of this one see it.
      let weight = !is_same_fluid() * j.foreign_share^2 * max(1 - dot(aside, aside) / (0.65 * radius)^2, 0)^2
      i.to_interface += weight * way
      i.to_interface_weight += weight
    after: |
      i.to_interface = (i.to_interface + 1e-4 * i.rough_to_interface) / (i.to_interface_weight + 1e-4)
