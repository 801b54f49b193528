# Schoenberg's quintic spline, which ends at 3 h. `kernel_slope` is W'(d) / d.
# Within h the slope has a factor d, which is cancelled by hand so that it holds at d = 0 too.
kernel: |
  (dimensions == 2 ? 7 / (478 * pi * h^2) : 1 / (120 * pi * h^3)) *
  ((3 - (d * (1 / h)))^5 - 6 * max(2 - (d * (1 / h)), 0)^5 + 15 * max(1 - (d * (1 / h)), 0)^5)
kernel_slope: |
  (dimensions == 2 ? 7 / (478 * pi * h^2) : 1 / (120 * pi * h^3)) / h^2 *
  (d < h ? (120 - 50 * (d * (1 / h))) * (d * (1 / h))^2 - 120
         : (30 * max(2 - (d * (1 / h)), 0)^4 - 5 * (3 - (d * (1 / h)))^4) / max((d * (1 / h)), 1))
