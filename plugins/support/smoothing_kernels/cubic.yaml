# Schoenberg's cubic spline, which ends at 2 h. `kernel_slope` is W'(d) / d.
# Within h the slope has a factor d, which is cancelled by hand so that it holds at d = 0 too.
kernel: |
  (dimensions == 2 ? 10 / (7 * pi * h^2) : 1 / (pi * h^3)) *
  ((2 - (d * (1 / h)))^3 / 4 - max(1 - (d * (1 / h)), 0)^3)
kernel_slope: |
  (dimensions == 2 ? 10 / (7 * pi * h^2) : 1 / (pi * h^3)) / h^2 *
  (d < h ? 2.25 * (d * (1 / h)) - 3
         : -0.75 * (2 - (d * (1 / h)))^2 / max((d * (1 / h)), 1))
