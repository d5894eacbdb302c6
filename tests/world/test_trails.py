"""e3's patches, enclosure and guides, over whole rollouts."""

import jax
import numpy as np
import pytest
from scipy import ndimage

from animat.scenario import load
from animat.simulation import begin, pack, rollout
from animat.world.terrain import Terrain

PERIOD, STRETCHES, WORLDS = 128, 3, 48
SCENARIO = load("e3", {"world.patches_move_every": PERIOD, "world.time_limit": 300})


@pytest.fixture(scope="module")
def epochs():
    """For each place of the patches: the state when they moved, and the tracks until they move."""
    simulation = pack(SCENARIO.simulation(playing={"copepod": "random"}))
    carry = begin(simulation, np.arange(WORLDS, dtype=np.uint32))
    epochs = []
    for _ in range(STRETCHES):
        state = carry.state
        carry, trajectory = rollout(simulation, carry, steps=PERIOD)
        epochs.append(jax.device_get((state, trajectory.tracks)))
    return epochs


@jax.jit
def _rock(patches):
    grid = np.indices((24, 24)).reshape(2, -1, 1).repeat(WORLDS, axis=2)
    return Terrain(SCENARIO.world, patches).is_rock(grid).reshape(24, 24, WORLDS)


def unbroken_worlds(epochs):
    """Each epoch's state, tracks and rock, for each world that has not been rebuilt."""
    for state, tracks in epochs:
        rock = np.asarray(_rock(state.patches))
        for world in np.flatnonzero(state.age == state.tick):
            yield world, state, tracks, rock[..., world]


def test_patches_move_and_are_refilled(epochs):
    (first, _), (second, _), _ = epochs
    on_time = second.age == PERIOD
    assert on_time.mean() > 0.5
    assert (first.patches["pen"] != second.patches["pen"]).any(axis=0).mean() > 0.9
    for food, patch in {"plankton": "pen", "vitamin": "meadow"}.items():
        assert second.food[food].present[:, on_time].all()
        assert set((second.food[food].position - second.patches[patch]).ravel()) == set(range(6))


def test_the_ring_has_one_centred_opening_that_faces_the_meadow(epochs):
    for world, state, _, rock in unbroken_worlds(epochs):
        pen, meadow = (state.patches[name][:, 0, world] for name in ("pen", "meadow"))
        ring = np.ones((8, 8), bool)
        ring[1:-1, 1:-1] = False
        axis = abs(meadow - pen).argmax()
        np.moveaxis(ring, axis, 0)[-1 if meadow[axis] > pen[axis] else 0, 3:5] = False
        expected = np.zeros((26, 26), bool)
        expected[pen[0] : pen[0] + 8, pen[1] : pen[1] + 8] = ring
        assert (rock == expected[1:-1, 1:-1]).all()
        assert ndimage.label(~rock)[1] == 1


def test_guides_shuttle_together_on_a_shortest_free_path_at_half_speed(epochs):
    for world, state, tracks, rock in unbroken_worlds(epochs):
        if not tracks["copepod"].moments.alive[:, 0, world].all():
            continue
        leader, follower = tracks["guide"].moments.position[:, :PERIOD, :, world].transpose(2, 1, 0)
        start, end = (state.patches[name][:, 0, world] + 3 for name in ("pen", "meadow"))
        length = abs(end - start).sum()
        assert (leader[0] == start).all()
        assert (leader[2 * length] == end).all()
        assert (abs(np.diff(leader, axis=0)).sum(axis=1) == np.arange(PERIOD - 1) % 2).all()
        assert (abs(leader[2 * length + 2] - start).sum()) == length - 1
        assert (follower[6:] == leader[:-6]).all()
        assert not rock[tuple(leader.T)].any()


def test_no_animat_is_ever_in_rock_or_outside_the_world(epochs):
    for world, _, tracks, rock in unbroken_worlds(epochs):
        moments = tracks["copepod"].moments
        same_life = np.logical_and.accumulate(moments.alive[:PERIOD, 0, world])
        position = moments.position[:, :PERIOD, 0, world][:, same_life]
        assert ((position >= 0) & (position < 24)).all()
        assert not rock[tuple(position)].any()


def test_the_world_is_rebuilt_for_each_life_and_no_smell_lingers(epochs):
    moments = epochs[-1][1]["copepod"].moments
    newborn = moments.age == 0
    assert newborn.any(axis=0).mean() > 0.5
    smell = moments.observation[SCENARIO.layout().rows("copepod_smell")][0]
    assert not smell[newborn].any()
    assert smell[moments.age > 30].min() > 0
