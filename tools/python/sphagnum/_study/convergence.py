"""Richardson extrapolation and Roache's grid convergence index.

The procedure is that of Celik et al. (2008), J. Fluids Eng. 130, 078001. It takes the
result at the spacing h for f(h) = f(0) + C h^p, and fits that to the three finest.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

_SAFETY_FACTOR = 1.25
# SPH is of second order at best. A much higher one is luck, and gives too narrow a band.
_FORMAL_ORDER = 2
_CREDIBLE_ORDERS = (0.5, 2.5)
_LEAST_RATIO = 1.3
# Ten roundings of single precision, in which most scenes run.
_ROUNDING = 1e-6
_LEAST_ORDER, _GREATEST_ORDER = 0.05, 30


@dataclass(frozen=True)
class Convergence:
    """How one measure depends on the spacing. Numbers that do not apply are None."""

    label: str
    #: The parameter that changes the spacing, and the values of the other varied ones.
    parameter: str
    others: dict[str, float | str]
    #: From the finest to the coarsest.
    spacings: list[float]
    values: list[float]
    #: "converges", "oscillates", "diverges", "unchanged" or "too few".
    verdict: str = "too few"
    order: float | None = None
    extrapolated: float | None = None
    #: The grid convergence index, as a share of the finest value.
    gci: float | None = None
    #: The value at no spacing is expected within the finest value plus or minus this.
    error_band: float | None = None
    #: The verdict in words, and then any reasons for doubt.
    sentences: list[str] = field(default_factory=list)


def analysed(series: Convergence) -> Convergence:
    """Fills in the verdict, and what follows from it."""
    spacings, values = series.spacings, series.values
    if len(values) < 3:
        text = f"An order needs this measure at three spacings, and has it at {len(values)}."
        return replace(series, sentences=[text])
    fine = values[0]
    change, earlier_change = values[0] - values[1], values[1] - values[2]
    digits = digits_for(values[:3])
    spread = max(values[:3]) - min(values[:3])
    listed = ", ".join(f"{value:.{digits}g}" for value in values[2::-1])
    order = observed_order(spacings[:3], values[:3])
    noise = _ROUNDING * max(map(abs, values[:3]))
    if order is None and max(abs(change), abs(earlier_change)) <= noise:
        text = f"The three finest spacings agree to six digits: {fine:.6g}, with a spread of {_rough(spread)}."
        return replace(series, verdict="unchanged", sentences=[text])
    if order is None:
        oscillates = change * earlier_change < 0
        how = (
            "goes up and down"
            if oscillates
            else "changes too steadily to approach a limit"
        )
        sentences = [
            f"It does not converge: from coarse to fine it {how} ({listed}), so it has "
            "no order and no error band.",
            f"It is uncertain by at least their spread of {_rough(spread)}{_share(spread, fine)}. "
            "If that is too much, add a finer spacing.",
        ]
        return replace(
            series,
            verdict="oscillates" if oscillates else "diverges",
            sentences=sentences,
        )

    ratio = spacings[1] / spacings[0]
    error = change / (ratio**order - 1)
    index = band = _SAFETY_FACTOR * abs(error)
    doubts = []
    if order > _CREDIBLE_ORDERS[1]:
        # The finest two may agree by chance, so the change before them counts too.
        expected = abs(earlier_change) / _change_ratio(spacings[:3], _FORMAL_ORDER)
        band = _SAFETY_FACTOR * expected / (ratio**_FORMAL_ORDER - 1)
        doubts.append(
            f"SPH is of order {_FORMAL_ORDER} at best, so this order may be chance; the "
            f"band is that of order {_FORMAL_ORDER}, and wider than the GCI."
        )
    if order < _CREDIBLE_ORDERS[0]:
        doubts.append(
            "So low an order makes the extrapolation doubtful; add a finer spacing."
        )
    if (least := min(ratio, spacings[2] / spacings[1])) < _LEAST_RATIO - 1e-9:
        doubts.append(
            f"Two spacings differ by a factor of only {least:.3g}, so noise may pass for "
            f"convergence; take {_LEAST_RATIO} or more."
        )
    if len(values) > 3:
        coarser = observed_order(spacings[1:4], values[1:4])
        if coarser is None or abs(coarser - order) > 0.25 * order:
            found = (
                "do not converge"
                if coarser is None
                else f"give the order {coarser:.2f}"
            )
            doubts.append(
                f"Without the finest, the next three {found}, so the order has not settled."
            )
    gci = index / abs(fine) if fine else None
    text = (
        f"It converges with order {order:.2f} towards {fine + error:.{digits}g}. The finest run gives "
        f"{fine:.{digits}g} ± {_rough(band)}"
        + ("." if gci is None else f" (GCI {100 * gci:.3g} %).")
    )
    return replace(
        series,
        verdict="converges",
        order=order,
        extrapolated=fine + error,
        gci=gci,
        error_band=band,
        sentences=[text, *doubts],
    )


def observed_order(spacings: Sequence[float], values: Sequence[float]) -> float | None:
    """Of three results, the finest first. None if no positive order fits them."""
    from scipy.optimize import brentq

    change, earlier_change = values[0] - values[1], values[1] - values[2]
    if earlier_change == 0 or change * earlier_change < 0:
        return None

    def mismatch(order: float) -> float:
        return _change_ratio(spacings, order) * abs(change) - abs(earlier_change)

    if mismatch(_LEAST_ORDER) >= 0:
        return None
    if mismatch(_GREATEST_ORDER) <= 0:
        is_noise = abs(earlier_change) <= _ROUNDING * abs(values[0])
        return None if is_noise else float(_GREATEST_ORDER)
    return float(brentq(mismatch, _LEAST_ORDER, _GREATEST_ORDER))


def _change_ratio(spacings: Sequence[float], order: float) -> float:
    """The change between the coarser two over that between the finer two, at this order."""
    fine, middle, coarse = (
        math.pow(spacing / spacings[1], order) for spacing in spacings
    )
    return (coarse - middle) / (middle - fine)


def digits_for(values: Sequence[float]) -> int:
    """Six, or as many as tell these apart, as at map coordinates."""
    spread = max(values, default=0) - min(values, default=0)
    if spread == 0:
        return 6
    return min(max(6, 3 + math.ceil(math.log10(max(map(abs, values)) / spread))), 12)


def _rough(value: float) -> str:
    """Two digits, as in 330 and not 3.3e+02."""
    return f"{float(f'{value:.2g}'):g}"


def _share(part: float, whole: float) -> str:
    return f" ({_rough(100 * part / abs(whole))} %)" if whole else ""
