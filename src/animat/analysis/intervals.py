"""Intervals from resampling whole worlds, because the animats of one world share their luck."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 2000
LEAST_DEFINED = 0.95  # the share of resamples in which a statistic must exist to have an interval


class Estimate(NamedTuple):
    """A value and its 95% interval. They are None where there was nothing to measure."""

    value: float | None
    low: float | None
    high: float | None


def pooled(tallies: Floats, weights: Floats) -> Floats:
    """Means from `[means, sum and count, worlds]`, with a column of world `weights` for each."""
    totals = tallies @ weights
    with np.errstate(invalid="ignore"):
        return totals[:, 0] / totals[:, 1]


def estimate(statistic: Callable[..., Floats], *tallies: Floats) -> Estimate:
    """A statistic of the means of some tallies, with a percentile interval paired by world."""
    worlds = tallies[0].shape[-1]
    resamples = np.random.default_rng(0).multinomial(worlds, [1 / worlds] * worlds, RESAMPLES)
    weights = np.vstack([np.ones(worlds), resamples]).T
    value, *resampled = statistic(*(pooled(tally, weights) for tally in tallies))
    if not np.isfinite(value):
        return Estimate(None, None, None)
    if np.isfinite(resampled).mean() < LEAST_DEFINED:
        return Estimate(float(value), None, None)
    return Estimate(float(value), *np.nanpercentile(resampled, [2.5, 97.5]).tolist())
