name: guard_continuity
doc: >-
  The outer guards lack the neighbours on one side, so their sum takes a strain for a compression. The pressure from that would
  push the others within the step. They take the other level's rate instead.
fields:
  guard_share: {unit: 1}
  guard_pressure_rate: {unit: Pa/s}
after: |
  i.density_rate += i.guard_share * (i.guard_pressure_rate / sound_speed_at_rest()^2 - i.density_rate)
