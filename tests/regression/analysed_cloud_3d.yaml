# No time passes: a hollow ball of points is sorted, searched, differentiated and put on a grid.
version: 1
dimensions: 3
spacing: 0.1

groups:
  cloud:
    kind: points
    fill:
      - sphere: {center: [0, 0, 0], radius: 0.35}
    cut:
      - box: {min: [-0.1, -0.1, -0.1], max: [0.1, 0.1, 0.1]}
    initial: {height: 3 * x - 2 * y + z^2, wind: [y, -x, x * z]}
  sensors:
    kind: points
    fill:
      - points: {file: grains.csv}

stages:
  - z_index: {groups: [cloud], cell: 0.13}
  # No radius is a distance on the lattice, where rounding would decide who is a neighbour.
  - neighbors: {groups: [cloud], radius: 0.21, count: neighbor_count}
  - gradient: {groups: [cloud], of: height, into: slope, radius: 0.21}
  - gradient: {groups: [cloud], of: wind, into: shear, radius: 0.21}
  - nearest: {groups: [sensors], in: sensors, k: 2, id: nearest_id, distance: nearest_distance}
  - grid:
      name: slice
      groups: [cloud]
      min: [-0.6, -0.6, 0.2]
      max: [0.6, 0.6, 0.2]
      spacing: 0.2
      radius: 0.21
      fields: [height, wind]
      gradients: [height]
  - totals: {name: totals, of: cloud}
  - vtk: {}

test:
  expect:
    # The points with odd a, b, c and a^2 + b^2 + c^2 < 7^2, less the innermost.
    - totals.count == 160 - 8
    - abs(totals.center_x) + abs(totals.center_y) + abs(totals.center_z) < 1e-6
    - abs(totals.max_x - 0.25) < 1e-6
