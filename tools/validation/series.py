"""Sampled curves, and the measures that cases take of them."""

import cmath
import math
from bisect import bisect_left
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean


def rms(values: Iterable[float]) -> float:
    return math.sqrt(fmean(value**2 for value in values))


@dataclass(frozen=True)
class Curve:
    """Straight between its points. The measures need an `x` that rises."""

    x: Sequence[float]
    y: Sequence[float]

    @staticmethod
    def of(function: Callable[[float], float], x: Sequence[float]) -> "Curve":
        return Curve(x, [function(value) for value in x])

    def map(self, function: Callable[[float], float]) -> "Curve":
        return Curve(self.x, [function(value) for value in self.y])

    def at(self, x: float) -> float:
        if not self.x[0] <= x <= self.x[-1]:
            raise ValueError(f"{x:g} is outside {self.x[0]:g} to {self.x[-1]:g}")
        k = bisect_left(self.x, x)
        if self.x[k] == x:
            return self.y[k]
        share = (x - self.x[k - 1]) / (self.x[k] - self.x[k - 1])
        return self.y[k - 1] + share * (self.y[k] - self.y[k - 1])

    def between(self, first: float, last: float) -> "Curve":
        inner = [(x, y) for x, y in zip(self.x, self.y) if first < x < last]
        x, y = zip((first, self.at(first)), *inner, (last, self.at(last)))
        return Curve(x, y)

    def integral(self) -> float:
        steps = pairwise(zip(self.x, self.y))
        return math.fsum((x1 - x0) * (y0 + y1) / 2 for (x0, y0), (x1, y1) in steps)

    def mean(self) -> float:
        return self.integral() / (self.x[-1] - self.x[0])

    def phasor(self, frequency: float) -> complex:
        """The complex amplitude at an angular frequency, of a record of whole periods."""
        level = self.mean()
        turned = [
            (y - level) * cmath.exp(1j * frequency * t) for t, y in zip(self.x, self.y)
        ]
        real = Curve(self.x, [value.real for value in turned])
        imaginary = Curve(self.x, [value.imag for value in turned])
        return 2 * complex(real.mean(), imaginary.mean())

    def rises_through(self, level: float) -> list[float]:
        """Each x at which it passes `level` upwards."""
        return [
            x0 + (x1 - x0) * (level - y0) / (y1 - y0)
            for (x0, y0), (x1, y1) in pairwise(zip(self.x, self.y))
            if y0 < level <= y1
        ]

    def differences(self, reference: "Curve") -> list[float]:
        """This less the reference, at each of the reference's points."""
        return [self.at(x) - y for x, y in zip(reference.x, reference.y)]
