import pytest
from sphagnum import Convergence
from sphagnum._study.convergence import analysed


def analysis(spacings, values):
    return analysed(Convergence("f", "dp", {}, spacings, values))


@pytest.mark.parametrize(
    ("ratios", "values", "order", "extrapolated", "gci"),
    [
        ((1.5, 4 / 3), [6.063, 5.972, 5.863], 1.53, 6.1685, 0.022),
        ((2.0, 2.143), [10.7880, 10.7250, 10.6050], 0.75, 10.8801, 0.011),
    ],
)
def test_the_worked_examples_of_celik_et_al(ratios, values, order, extrapolated, gci):
    found = analysis([1, ratios[0], ratios[0] * ratios[1]], values)
    assert found.order == pytest.approx(order, abs=0.005)
    assert found.extrapolated == pytest.approx(extrapolated, abs=1e-4)
    assert found.gci == pytest.approx(gci, abs=5e-4)


@pytest.mark.parametrize("order", [0.6, 1, 2])
@pytest.mark.parametrize("spacings", [[0.01, 0.02, 0.04], [1, 3, 4], [1, 1.4, 5, 9]])
def test_a_power_law_is_found_at_any_ratios(order, spacings):
    found = analysis(spacings, [-3 + 0.1 * h**order for h in spacings])
    assert (found.order, found.extrapolated) == pytest.approx((order, -3))
    assert found.error_band == pytest.approx(1.25 * 0.1 * spacings[0] ** order)
    assert len(found.sentences) == 1


@pytest.mark.parametrize(
    ("values", "verdict"),
    [
        ([1.1, 0.9, 1.2], "oscillates"),
        ([7, 3, 1], "diverges"),
        ([3, 2, 1], "diverges"),
        ([2, 1, 1], "diverges"),
        ([1, 1 + 1e-7, 1], "unchanged"),
        ([0, 0, 0], "unchanged"),
        ([1, 2], "too few"),
    ],
)
def test_what_does_not_converge_gets_no_order_and_no_band(values, verdict):
    found = analysis([1, 2, 4][: len(values)], values)
    assert found.verdict == verdict
    assert found.order is found.extrapolated is found.gci is found.error_band is None
    assert ("does not converge" in found.sentences[0]) == (
        verdict in ("oscillates", "diverges")
    )


@pytest.mark.parametrize("finest", [1.04, 1.0399])
def test_two_runs_that_agree_by_chance_give_no_narrow_band(finest):
    # The truth is 1 + h² / 100, but noise has put the finest on the second.
    found = analysis([1, 2, 4], [finest, 1.04, 1.16])
    assert found.error_band == pytest.approx(1.25 * 0.01)
    assert "may be chance" in found.sentences[1]


def test_close_spacings_and_an_unsettled_order_are_doubted():
    assert "only 1.1" in analysis([1, 1.1, 1.21], [1, 1.1, 1.21]).sentences[1]
    assert "not settled" in analysis([1, 2, 4, 8], [1, 4, 16, 40]).sentences[1]


def test_a_result_at_map_coordinates_keeps_the_digits_that_differ():
    found = analysis([1, 2, 4], [5200100.25, 5200101, 5200104])
    assert (
        "towards 5200100. The finest run gives 5200100.25 ± 0.31" in found.sentences[0]
    )
