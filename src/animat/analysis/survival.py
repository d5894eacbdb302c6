"""Survival statistics. A life with `died` 0 was cut short, and counts as censored."""

import warnings
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from animat.analysis.intervals import Estimate, Floats


class Curve(NamedTuple):
    """A step function: the share alive from each `time` on, with its pointwise 95% band."""

    time: Floats
    alive: Floats
    low: Floats
    high: Floats

    @property
    def median(self) -> float | None:
        """The first time at which at most half are alive, if there is one."""
        times = self.time[self.alive <= 0.5 + 1e-12]
        return float(times[0]) if len(times) else None


class LogRank(NamedTuple):
    """A test of whether two groups die at the same rate, with one degree of freedom."""

    chi2: float
    p: float


def _sample(lifetime: ArrayLike, died: ArrayLike) -> Any:
    return stats.CensoredData.right_censored(np.asarray(lifetime, float), ~np.asarray(died, bool))


def kaplan_meier(lifetime: ArrayLike, died: ArrayLike) -> Curve:
    """The Kaplan–Meier curve from time 0, with Greenwood's band on the log-log scale."""
    survival = stats.ecdf(_sample(lifetime, died)).sf
    with warnings.catch_warnings():
        # The band has no width where all are alive or all are dead, and SciPy warns of that.
        warnings.simplefilter("ignore", RuntimeWarning)
        band = survival.confidence_interval(method="log-log")
    alive = survival.probabilities
    low, high = (np.where(np.isnan(each.probabilities), alive, each.probabilities) for each in band)
    return Curve(np.r_[0, survival.quantiles], np.r_[1, alive], np.r_[1, low], np.r_[1, high])


def log_rank(
    lifetime_a: ArrayLike, died_a: ArrayLike, lifetime_b: ArrayLike, died_b: ArrayLike
) -> LogRank:
    """Mantel's log-rank test. Groups with no death to tell them apart get χ² 0 and p 1."""
    with np.errstate(invalid="ignore", divide="ignore"):
        test = stats.logrank(_sample(lifetime_a, died_a), _sample(lifetime_b, died_b))
    if not np.isfinite(test.statistic):
        return LogRank(0.0, 1.0)
    return LogRank(float(test.statistic**2), float(test.pvalue))


def restricted_mean(lifetime: ArrayLike, died: ArrayLike, limit: float | None = None) -> Estimate:
    """The area under the Kaplan–Meier curve up to `limit`, by default the longest life.

    Its 95% interval is normal, with Greenwood's variance, and takes lives to be independent.
    """
    lifetime, died = np.asarray(lifetime, float), np.asarray(died, bool)
    curve = kaplan_meier(lifetime, died)
    edges = np.minimum(np.r_[curve.time, np.inf], lifetime.max() if limit is None else limit)
    area_after = np.cumsum((curve.alive * np.diff(edges))[::-1])[::-1]

    times, ended = np.unique(lifetime, return_counts=True)
    at_risk = np.cumsum(ended[::-1])[::-1]
    deaths = np.bincount(np.searchsorted(times, lifetime), died)
    variance = area_after[1:] ** 2 * deaths / (at_risk * np.maximum(at_risk - deaths, 1))
    mean, margin = float(area_after[0]), float(stats.norm.ppf(0.975) * np.sqrt(variance.sum()))
    return Estimate(mean, mean - margin, mean + margin)
