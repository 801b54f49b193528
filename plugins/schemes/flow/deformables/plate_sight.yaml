name: plate_sight
doc: >-
  A particle of fluid over a thin plate sees neither the fluid behind it nor the plate's far half. In their place it sees the
  near half, stretched away from it to the thickness of a wall. Every term then finds a full support, and only its own side.
functions:
  is_over(screen): dot(screen, screen) > 0.25
  # How much deeper the plate's particle looks.
  own_inset(): "i.is_fluid || !j.is_fluid ? 0 : is_over(j.screen) * (i.thickening - 1) * i.wall_depth"
  other_inset(): "j.is_fluid || !i.is_fluid ? 0 : is_over(i.screen) * (j.thickening - 1) * j.wall_depth"
  is_hidden(otherwise): >-
    i.is_fluid && j.is_fluid ? dot(i.screen, j.screen) < -0.3 && dot(r, i.screen - j.screen) > 0 :
    i.is_fluid ? j.thickening == 0 || is_over(i.screen) && dot(r, j.screen) < 0 :
    j.is_fluid ? i.thickening == 0 || is_over(j.screen) && dot(r, i.screen) > 0 : otherwise
  seen_separation(value): "i.is_fluid == j.is_fluid ? value : value + other_inset() * j.screen - own_inset() * i.screen"
  seen_mass(value): "j.is_fluid || !i.is_fluid ? value : value * (is_over(i.screen) ? j.thickening : 1)"
  seen_wall_depth(value): value + other_inset()
