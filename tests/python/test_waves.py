"""The measures of waves, on seas that are made of known sines."""

import numpy as np
import pytest
import sphagnum
from scipy.optimize import brentq

DEPTH = 0.5
RANDOM = np.random.default_rng(3)
# A run's rows fall on its steps, and so are uneven.
TIME = 0.05 * np.arange(12_000) + RANDOM.uniform(0, 0.002, 12_000)
FREQUENCIES = np.arange(240, 720) / 600
AMPLITUDES = 0.002 * np.exp(-(((FREQUENCIES - 0.7) / 0.1) ** 2))
PHASES = RANDOM.uniform(0, 2 * np.pi, len(FREQUENCIES))
WAVE_NUMBERS = np.array(
    [
        brentq(
            lambda k, f=f: 9.81 * k * np.tanh(k * DEPTH) - (2 * np.pi * f) ** 2, 0.1, 20
        )
        for f in FREQUENCIES
    ]
)


def sea(gains=1, shifts=0):
    angles = 2 * np.pi * np.outer(TIME, FREQUENCIES) + PHASES + shifts
    return np.cos(angles) @ (gains * AMPLITUDES)


def test_a_sea_has_its_height_periods_and_spectrum():
    found = sphagnum.waves.statistics(TIME, DEPTH + sea())
    variance = (AMPLITUDES**2).sum() / 2
    assert found.hm0 == pytest.approx(4 * variance**0.5, rel=0.002)
    assert found.peak_period == pytest.approx(1 / 0.7, rel=0.04)
    assert found.energy_period == pytest.approx(
        np.average(1 / FREQUENCIES, weights=AMPLITUDES**2), rel=0.005
    )
    assert found.significant_height == pytest.approx(found.hm0, rel=0.06)
    assert found.wave_count == pytest.approx(600 * 0.7, rel=0.03)
    frequency, density = sphagnum.waves.spectrum(TIME, sea())
    assert density.sum() * frequency[1] == pytest.approx(variance, rel=0.005)


def test_incident_and_reflected_waves_are_told_apart():
    places = np.array([5, 5.25, 5.7])
    records = [
        sea(1, -WAVE_NUMBERS * (x - 5)) + sea(0.4, WAVE_NUMBERS * (x - 9))
        for x in places
    ]
    trains = sphagnum.waves.separate(TIME, records, places, DEPTH)
    assert trains.reflection == pytest.approx(0.4, abs=0.005)
    assert (
        np.std(trains.incident - np.interp(trains.time, TIME, sea()))
        < 0.02 * sea().std()
    )
    with pytest.warns(UserWarning, match="must grow along"):
        sphagnum.waves.separate(TIME, records, -places, DEPTH)
    with pytest.warns(UserWarning, match="add a gauge"):
        sphagnum.waves.separate(
            TIME, [sea(), sea(1, -1.3 * WAVE_NUMBERS)], [0, 1.3], DEPTH
        )


def test_the_response_is_that_of_the_oscillator_that_made_the_motion():
    def exact(frequency):
        return 1 / (1 - (frequency / 0.9) ** 2 + 0.5j * frequency / 0.9)

    motion = sea(abs(exact(FREQUENCIES)), np.angle(exact(FREQUENCIES)))
    found = sphagnum.waves.response(TIME, sea(), motion)
    answer = found.amplitude * np.exp(1j * found.phase)
    np.testing.assert_allclose(answer, exact(found.frequency), rtol=0.04)


def test_bad_records_are_refused():
    with pytest.raises(ValueError, match="has no waves"):
        sphagnum.waves.statistics(TIME, np.zeros_like(TIME))
    with pytest.raises(ValueError, match="a value for each"):
        sphagnum.waves.spectrum(TIME, sea()[1:])


def test_a_host_reads_the_latest_row(device):
    scene = sphagnum.examples() / "validation/double_pendulum.yaml"
    with sphagnum.Simulation(scene, device=device) as simulation:
        simulation.advance_to(0.3)
        row = simulation.latest_row("shoulder")
        rotation = simulation.pose("upper").rotation
        assert row["time"] == 0.3
        assert row["angle"] == pytest.approx(
            np.arctan2(rotation[1, 0], rotation[0, 0]), abs=1e-5
        )
        with pytest.raises(sphagnum.InputError, match="shoulder"):
            simulation.latest_row("sholder")
