"""Measures of waves, from the columns of a run's tables.

Rows need not be evenly spaced. A gauge's `height` serves as an elevation, since each
function takes the mean out. Frequencies are in Hz.
"""

import warnings
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy import interpolate, optimize, signal

__all__ = [
    "Response",
    "Separation",
    "Spectrum",
    "Statistics",
    "response",
    "separate",
    "spectrum",
    "statistics",
]

_Reals = NDArray[np.float64]


class Spectrum(NamedTuple):
    frequency: _Reals
    #: The variance for each Hz.
    density: _Reals


class Statistics(NamedTuple):
    #: Four standard deviations.
    hm0: float
    #: Of the spectrum: Tp, Tm01, Tm02 and Tm-1,0.
    peak_period: float
    mean_period: float
    zero_crossing_period: float
    energy_period: float
    #: Of the single waves between downward crossings: H1/3, Hmax and their number.
    significant_height: float
    greatest_height: float
    wave_count: int


class Separation(NamedTuple):
    """The elevations of both trains at the first gauge."""

    time: _Reals
    incident: _Reals
    reflected: _Reals
    #: The ratio of their Hm0.
    reflection: float


class Response(NamedTuple):
    """It has only the frequencies at which there are waves."""

    frequency: _Reals
    #: The motion for a unit of elevation, and the radians by which it leads.
    amplitude: _Reals
    phase: _Reals
    #: Near 1 where the motion follows the waves linearly.
    coherence: _Reals


def _even(time: ArrayLike, *records: ArrayLike) -> tuple[_Reals, _Reals]:
    """Evenly spaced times, and a row for each record, without its mean."""
    times = np.asarray(time, float)
    rows = [np.asarray(record, float) for record in records]
    if times.ndim != 1 or any(row.shape != times.shape for row in rows):
        shapes = ", ".join(str(row.shape) for row in rows)
        raise ValueError(
            f"each record needs a value for each of the {times.size} times, but has the shape {shapes}"
        )
    if len(times) < 16 or not np.all(np.diff(times) > 0):
        raise ValueError("there must be 16 times or more, and they must rise")
    if not np.all(np.isfinite(rows)):
        raise ValueError("a record has a value that is not finite; cut that part out")
    even = np.linspace(times[0], times[-1], len(times))
    values = interpolate.CubicSpline(times, rows, axis=1)(even)
    return even, values - values.mean(axis=1, keepdims=True)


def _segment(times: _Reals, elevation: _Reals) -> int:
    """The samples in one of Welch's segments: 20 peak periods, or half of a short record."""
    frequency, density = signal.periodogram(elevation)
    if not density[1:].any():
        raise ValueError("this record has no waves")
    peak = np.average(frequency[1:], weights=(density[1:] / density.max()) ** 2)
    return int(np.clip(20 / peak, 8, len(times) // 2))


def spectrum(time: ArrayLike, elevation: ArrayLike) -> Spectrum:
    """By Welch's method."""
    times, (values,) = _even(time, elevation)
    length = _segment(times, values)
    frequency, density = signal.welch(
        values, 1 / (times[1] - times[0]), nperseg=length, nfft=4 * length
    )
    # The windows weigh the record's ends less, which must not change its variance.
    return Spectrum(frequency, density * values.var() / (density.sum() * frequency[1]))


def statistics(time: ArrayLike, elevation: ArrayLike) -> Statistics:
    """The mean periods are those of the band from a third to four times the peak's frequency.

    So neither a drifting level nor a gauge's noise shifts them.
    """
    frequency, density = spectrum(time, elevation)
    peak = frequency[1 + density[1:].argmax()]
    band = (frequency >= peak / 3) & (frequency <= 4 * peak)
    moment = {
        n: float(np.sum(frequency[band] ** n * density[band])) for n in (-1, 0, 1, 2)
    }
    _, (values,) = _even(time, elevation)
    crossings = 1 + np.flatnonzero((values[:-1] > 0) & (values[1:] <= 0))
    heights = sorted(float(np.ptp(wave)) for wave in np.split(values, crossings)[1:-1])
    return Statistics(
        4 * float(values.std()),
        1 / float(peak),
        moment[0] / moment[1],
        (moment[0] / moment[2]) ** 0.5,
        moment[-1] / moment[0],
        float(np.mean(heights[2 * len(heights) // 3 :])) if heights else np.nan,
        max(heights, default=np.nan),
        len(heights),
    )


def _wave_numbers(frequency: _Reals, depth: float, gravity: float) -> _Reals:
    deep = (2 * np.pi * frequency) ** 2 * depth / gravity
    # From Eckart's estimate.
    roots = optimize.newton(
        lambda kd: kd * np.tanh(kd) - deep, deep / np.sqrt(np.tanh(deep))
    )
    return np.asarray(roots / depth, float)


def separate(
    time: ArrayLike,
    elevations: ArrayLike,
    positions: ArrayLike,
    depth: float,
    gravity: float = 9.81,
) -> Separation:
    """Incident and reflected waves, by Mansard and Funke's least squares.

    `elevations` has a record for each of two or more gauges over a level bed, and
    `positions` has their distances along the incident waves.
    """
    places = np.asarray(positions, float)
    times, values = _even(time, *np.atleast_2d(elevations))
    if places.shape != (len(values),) or len(set(places)) < 2 or not depth > 0:
        raise ValueError(
            "give two gauges or more, a different position for each, and a depth above zero"
        )
    measured = np.fft.rfft(values)[:, 1:]
    frequency = np.fft.rfftfreq(len(times), times[1] - times[0])[1:]
    phases = np.exp(
        -1j * np.outer(places - places[0], _wave_numbers(frequency, depth, gravity))
    )
    forward = (phases.conj() * measured).mean(axis=0)
    backward = (phases * measured).mean(axis=0)
    # It is 1 where the gauges cannot tell the two apart, as when they are half a wave apart.
    overlap = (phases**2).mean(axis=0)
    determinant = 1 - abs(overlap) ** 2
    # Goda and Suzuki's bound for two gauges: a twentieth of a wavelength from that.
    is_clear = determinant > np.sin(0.1 * np.pi) ** 2
    energy = (abs(measured) ** 2).sum(axis=0)
    if (lost := energy[~is_clear].sum() / energy.sum()) > 0.05:
        warnings.warn(
            f"the gauges' distances do not suit {lost:.0%} of the energy, which is left out; add a gauge",
            stacklevel=2,
        )
    scale = is_clear / np.maximum(determinant, 1e-9)
    incident, reflected = (
        np.fft.irfft(np.append(0, scale * train), len(times))
        for train in (forward - overlap.conj() * backward, backward - overlap * forward)
    )
    reflection = float(reflected.std() / incident.std())
    if reflection > 1.5:
        warnings.warn(
            "more comes back than arrives; `positions` must grow along the incident waves",
            stacklevel=2,
        )
    return Separation(times, incident, reflected, reflection)


def response(time: ArrayLike, elevation: ArrayLike, motion: ArrayLike) -> Response:
    """The response amplitude operator of a motion or a load, from the cross spectrum."""
    times, (waves, answers) = _even(time, elevation, motion)
    rate, length = 1 / (times[1] - times[0]), _segment(times, waves)
    frequency, cross = signal.csd(waves, answers, rate, nperseg=length)
    own, other = (
        signal.welch(record, rate, nperseg=length)[1] for record in (waves, answers)
    )
    kept = (own > 0.01 * own[1:].max()) & (frequency > 0)
    ratio = cross[kept] / own[kept]
    coherence = abs(cross[kept]) ** 2 / (own[kept] * other[kept])
    # On a spectrum's flank, a band's waves are not at its middle. Their turn in one sample tells where.
    turns = np.angle(signal.csd(waves[:-1], waves[1:], rate, nperseg=length)[1][kept])
    return Response(turns * rate / (2 * np.pi), abs(ratio), np.angle(ratio), coherence)
