"""Whether a world's patches can be placed apart, found by trying as the world itself will."""

from itertools import combinations

import numpy as np

from animat.errors import FieldError
from animat.world.space import Space, as_position

TRIALS = 4000
LEAST_CHANCE = 0.01  # the world tries 2,000 times, so it then fails once in 500 million


def check_patches(space: Space) -> None:
    """Refuse patches that hardly ever land clear of each other and of rock."""
    rng = np.random.default_rng(0)
    boxes = {}
    for name, region in space.regions.items():
        low, high = map(np.asarray, space.bounds(name))
        if region.patch:
            size = as_position(region.patch)
            low = rng.integers(low, high - size + 1, (len(low), 1, TRIALS))
            high = low + size
        if region.patch or region.rock:
            boxes[name] = low, high

    clear = np.ones(TRIALS, bool)
    for first, second in combinations(boxes, 2):
        pair = space.regions[first], space.regions[second]
        if all(region.rock for region in pair):
            continue
        margin = 2 * sum(bool(region.enclosure) for region in pair)
        (low, high), (other_low, other_high) = boxes[first], boxes[second]
        clear &= ((low - margin >= other_high) | (other_low >= high + margin)).any(axis=(0, 1))
        if clear.mean() < LEAST_CHANCE:
            patch, other = (second, first) if pair[1].patch else (first, second)
            raise FieldError(
                f"world.regions.{patch}.patch",
                f"there is too little room to place it apart from {other!r}. "
                "Make the patches smaller, or the world larger.",
            )
