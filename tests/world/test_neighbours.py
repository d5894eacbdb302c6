"""Comparing pairs and summing on a grid both agree with plain NumPy."""

import jax
import numpy as np
import pytest
from numpy.testing import assert_allclose

from animat.world import neighbours
from animat.world.space import Space


@pytest.mark.parametrize("pairs_per_cell", [0, 10**9], ids=["grid", "pairs"])
@pytest.mark.parametrize(
    ("size", "wrap"), [([9, 7], False), ([9, 7], True), ([7, 5, 6], True)], ids=str
)
def test_reach_and_attraction(monkeypatch, pairs_per_cell, size, wrap):
    monkeypatch.setattr(neighbours, "PAIRS_PER_SCATTERED_CELL", pairs_per_cell)
    monkeypatch.setattr(neighbours, "PAIRS_PER_TRANSFORMED_CELL", pairs_per_cell)
    space, rng = Space(size=size, wrap=wrap), np.random.default_rng(0)
    extent = np.array(size)[:, None, None]
    observers, sources = (rng.integers(0, extent, (len(size), n, 3), np.int32) for n in (20, 12))
    values = rng.integers(0, 9, (12, 3), np.int32)

    @jax.jit
    def ask(observers, sources, values):
        return (
            neighbours.within_reach(space, observers, sources, values, 1, "add"),
            neighbours.within_reach(space, observers, sources, values, 2, "max"),
            neighbours.attraction(space, observers, sources, values.astype(float)),
        )

    total, largest, attraction = ask(observers, sources, values)
    offset = sources[:, None] - observers[:, :, None]
    if wrap:
        sides = extent[:-1, None]
        offset[:-1] -= sides * np.rint(offset[:-1] / sides).astype(int)
    distance = abs(offset).max(axis=0)
    assert np.array_equal(total, (values * (distance <= 1)).sum(axis=1))
    assert np.array_equal(largest, np.where(distance <= 2, values, -1).max(axis=1))
    pulls = values * offset / np.maximum(np.linalg.norm(offset, axis=0), 1) ** 3
    assert_allclose(attraction, pulls.sum(axis=2), atol=1e-4)
