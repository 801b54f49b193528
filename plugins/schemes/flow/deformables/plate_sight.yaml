name: plate_sight
doc: >-
  A particle of fluid over a thin plate sees neither the fluid behind it nor the plate's far half. In their place it sees the
  near half, stretched away from it to the thickness of a wall. Every term then finds a full support, and only its own side.
  A function called I_sees_J_NAME gives what a term sees of NAME in such a pair, in place of `value`.
functions:
  is_over(screen): dot(screen, screen) > 0.25
  fluid_sees_fluid_hidden(value): dot(i.screen, j.screen) < -0.3 && dot(r, i.screen - j.screen) > 0

  # A thickening of zero marks a particle that is buried in a wall or a body.
  fluid_sees_elastic_hidden(value): j.thickening == 0 || is_over(i.screen) && dot(r, j.screen) < 0
  fluid_sees_elastic_separation(value): value + is_over(i.screen) * (j.thickening - 1) * j.wall_depth * j.screen
  # Where there are only two rows, the second also stands for the third.
  lacks_row(): j.thickening * j.half_thickness < 2.3 * spacing && j.wall_depth > j.half_thickness / 2
  fluid_sees_elastic_mass(value): "is_over(i.screen) ? (1 + 0.05 * (lacks_row() && is_over(j.screen))) * j.thickening * value : value"
  fluid_sees_elastic_wall_depth(value): "is_over(i.screen) ? j.thickening * value : value"
  elastic_sees_fluid_hidden(value): i.thickening == 0 || is_over(j.screen) && dot(r, i.screen) > 0
  elastic_sees_fluid_separation(value): value - is_over(j.screen) * (i.thickening - 1) * i.wall_depth * i.screen

  # The floor on which a plate stands has two sides as well. Each takes the pressure of its own fluid, and shows the other
  # fluid that one's pressure, continued hydrostatically.
  wall_sees_fluid_hidden(value): -dot(r, j.screen) > j.screen_distance
  fluid_sees_wall_pressure(value): >-
    dot(r, i.screen) > i.screen_distance ? max(i.pressure - i.rest_density * dot(gravity, r), min(i.pressure, background_pressure)) : value
