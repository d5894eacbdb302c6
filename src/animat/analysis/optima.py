"""Where a happiness function is highest."""

from collections.abc import Mapping

import numpy as np

from animat.motivation import Happiness

Domains = Mapping[str, tuple[float, float]]
"""The range of each variable, as `Layout.domains` gives it."""

POINTS = 1001


def used(happiness: Happiness, domains: Domains) -> list[str]:
    """The variables that a happiness function names, or all of them if it names none."""
    return list(happiness.variables() or domains)


def best_levels(happiness: Happiness, domains: Domains) -> dict[str, float]:
    """The level of each variable that makes the animat happiest, sought one at a time."""
    levels = {name: (low + high) / 2 for name, (low, high) in domains.items()}
    # Twice over, because in a product one poor level hides the effect of the others.
    for name in 2 * used(happiness, domains):
        sweep = np.linspace(*domains[name], POINTS)
        with np.errstate(all="ignore"):
            heights = np.nan_to_num(happiness({**levels, name: sweep}), nan=-np.inf)
        levels[name] = float(sweep[np.argmax(heights)])
    return levels
