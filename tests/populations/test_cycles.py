import numpy as np
import pytest
from scipy import signal

from animat.analysis.cycles import lag

STEPS = np.arange(0, 50_000, 50)
PERIOD = 2500


def wave(delay):
    return 100 + 30 * np.sin(2 * np.pi * (STEPS - delay) / PERIOD)


@pytest.mark.parametrize("delay", [600, 200, -400])
def test_the_lag_of_a_delayed_wave(delay):
    found = lag(STEPS, wave(0), wave(delay) / 5)
    assert found.steps == delay
    assert found.correlation > 0.98
    # Standardised, the path is an ellipse of area 2π·sin(phase), swept once a period.
    area = 2 * np.pi * np.sin(2 * np.pi * delay / PERIOD)
    assert found.turning == pytest.approx(1000 * area / PERIOD, rel=0.01)
    assert found.low * found.high > 0


def test_unrelated_populations_seldom_seem_to_turn():
    noise = np.random.default_rng(0).normal(size=(200, 2, len(STEPS)))
    found = [lag(STEPS, *pair) for pair in signal.lfilter([1], [1, -0.95], noise)]
    assert np.mean([each.low > 0 or each.high < 0 for each in found]) < 0.1


def test_short_or_constant_series_have_no_lag():
    assert lag(STEPS[:50], wave(0)[:50], wave(600)[:50]) is None
    assert lag(STEPS, wave(0), np.full(len(STEPS), 2)) is None
    assert lag([], [], []) is None
