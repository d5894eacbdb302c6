"""Statistics across training seeds, after Agarwal et al. (2021). Each value is one seed's."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from animat.analysis.intervals import RESAMPLES, Estimate, Floats

LEAST_SEEDS = 3  # for an interval


def _iqm(values: Floats, axis: int = -1) -> Floats:
    return stats.trim_mean(values, 0.25, axis=axis)


def _difference(own: Floats, other: Floats, axis: int = -1) -> Floats:
    return _iqm(own, axis) - _iqm(other, axis)


def _wins(own: Floats, other: Floats, axis: int = -1) -> Floats:
    """The Mann–Whitney U as a share of all pairs."""
    ranks = stats.rankdata(np.concatenate([own, other], axis=axis), axis=axis)
    count, rivals = own.shape[axis], other.shape[axis]
    total = np.take(ranks, range(count), axis=axis).sum(axis=axis)
    return (total - count * (count + 1) / 2) / (count * rivals)


def _bootstrapped(statistic: Callable[..., Floats], *samples: ArrayLike) -> Estimate:
    data = [np.asarray(sample, float) for sample in samples]
    if not all(map(len, data)):
        return Estimate(None, None, None)
    value = float(statistic(*data))
    if min(map(len, data)) < LEAST_SEEDS:
        return Estimate(value, None, None)
    interval = stats.bootstrap(
        data, statistic, n_resamples=RESAMPLES, method="percentile", rng=0
    ).confidence_interval
    return Estimate(value, float(interval.low), float(interval.high))


def interquartile_mean(values: ArrayLike) -> Estimate:
    """The mean without the lowest and the highest quarter, each rounded down to whole seeds."""
    return _bootstrapped(_iqm, values)


def difference(own: ArrayLike, other: ArrayLike) -> Estimate:
    """One interquartile mean minus another."""
    return _bootstrapped(_difference, own, other)


def probability_of_improvement(own: ArrayLike, other: ArrayLike) -> Estimate:
    """The chance that a seed of `own` scores above a seed of `other`. A tie counts half."""
    return _bootstrapped(_wins, own, other)
