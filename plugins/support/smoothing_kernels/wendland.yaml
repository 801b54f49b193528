# Wendland's C2 kernel, which ends at 2 h. `kernel_slope` is W'(d) / d.
kernel: "(dimensions == 2 ? 7 / (4 * pi * h^2) : 21 / (16 * pi * h^3)) * (1 - d * (0.5 / h))^4 * (1 + d * (2 / h))"
kernel_slope: "(dimensions == 2 ? 7 / (4 * pi * h^2) : 21 / (16 * pi * h^3)) * -5 / h^2 * (1 - d * (0.5 / h))^3"
