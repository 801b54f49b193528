"""sweep.py [WIDTH...]: breaks dams of these widths, and plots their fronts.

In units of a dam's own width and time of fall, all fronts are one curve.
"""

import sys

import numpy as np
import sphagnum
from matplotlib import pyplot

widths = [float(word) for word in sys.argv[1:]] or [0.03, 0.1, 0.3]
scaled_times = np.linspace(0, 3, 13)
figure, (plain, scaled) = pyplot.subplots(1, 2, figsize=(9, 4), layout="constrained")

for a in widths:
    simulation = sphagnum.Simulation(
        sphagnum.examples() / "dam_break_2d.yaml", parameters={"a": a, "across": 12}
    )
    times = scaled_times * np.sqrt(a / (2 * 9.81))
    fronts = np.zeros_like(times)
    for k, time in enumerate(times):
        simulation.advance_to(time)
        fronts[k] = simulation.read("water", "position")[:, 0].max()
    print(f"a = {a} m: the front has come {fronts[-1] / a:.3f} widths")
    plain.plot(times, fronts, ".-", label=f"a = {a} m")
    scaled.plot(scaled_times, fronts / a, ".-")

plain.set(xlabel="t (s)", ylabel="front (m)")
plain.legend()
scaled.set(xlabel="t √(2g / a)", ylabel="front / a")
figure.savefig("sweep.png")
