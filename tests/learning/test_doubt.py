"""When an animat stops trusting its inherited brain, and what that does to the brain."""

import jax
import numpy as np
import pytest
from numpy.testing import assert_allclose

import animat
from animat.brains import LSTM, MLP, Table
from animat.learning import Lifelong
from animat.learning.doubt import RECOVERY, Expectation, with_outputs_of
from animat.simulation import Moments, Track
from animat.studies.files import SHIPPED
from animat.world.state import FIRST_NEED

SWAP = {"schedules.left.points": [[200, 0]], "schedules.right.points": [[200, 0.25]]}


def test_trust_falls_at_once_beyond_the_tolerance_and_returns_slowly():
    settings, expectation = Lifelong(doubt=2, every=RECOVERY), Expectation(None, np.array([0.5, 2]))
    disappointments = np.array([[-9, -9], [0.5, 2], [0.75, 0], [0, 3]])
    assert_allclose(expectation.trust(1, disappointments, settings), np.exp([0, 0, -1, -1]))
    assert expectation.trust(0, np.zeros(2), settings) == pytest.approx(1 - 1 / np.e)
    naive, despair = Expectation.naive(animat.load("e1").layout()), np.full(2, 1e9)
    assert naive.trust(1, despair, settings) == 1
    assert expectation.trust(1, despair, Lifelong(doubt=0)) == 1


def test_reward_is_held_against_any_step_and_a_gain_against_the_same_act():
    layout = animat.load("e1").layout()
    eat, meal = layout.choices.index("eat"), len(layout.choices)
    usual = Expectation.naive(layout).usual
    usual[0], usual[1, meal], usual[1, eat] = 0.25, 0.4, -0.1
    # A worthless meal, a bite at nothing, and a meal that kills, which is not counted.
    eaten, cause = np.array([[-1, 0, -1, 0], [-1, -1, -1, FIRST_NEED]])[..., None]
    energy = np.array([0.5, 0.4, 0.3, 0])[None, :, None]
    moments = Moments(energy, None, cause < 0, None, None, eaten, {}, cause)
    track, reward = Track(moments, np.full((3, 1), eat), None), np.array([[[0], [-0.5], [-9]]])
    assert_allclose(Expectation(usual, None).shortfall(layout, track, reward), [1, 0.5], rtol=1e-6)


def test_what_is_expected_of_a_food_goes_by_its_name():
    def layout(*foods):
        species = {"rat": {"needs": {"energy": {}}, "actions": ["eat"]}}
        return animat.load({"food": {name: {} for name in foods}, "species": species}).layout()

    at_home = Expectation(np.array([[7, 7, 7], [-1, 2, 3]]), None)
    carried = at_home.carried(layout("a", "b"), layout("b", "new", "a"))
    assert carried.usual.tolist() == [[7, 7, 7, 7], [-1, 3, 0, 2]]


@pytest.mark.parametrize("brain", [MLP(), LSTM(width=4), Table()])
def test_doubt_turns_down_the_outputs_in_proportion(brain):
    rng = np.random.default_rng(0)
    network = jax.tree.map(lambda each: rng.normal(size=each.shape), brain.build(3, 2, rng))
    inputs = np.zeros((network.memory_size, 5)), rng.normal(size=(3, 5))
    doubted = with_outputs_of(network, -0.75, network)
    assert_allclose(doubted.step(*inputs)[1], network.step(*inputs)[1] / 4, atol=1e-5)


def test_a_trained_rat_changes_lever_only_if_it_doubts(tmp_path):
    brief = {"world.time_limit": 1000}
    run = animat.run(SHIPPED / "lifelong/levers.toml", brief, lives=24, out=tmp_path, report=False)

    def lifetime(changes):
        return animat.evaluate(run, changes, lifelong=True, report=False).mean_lifetime

    assert lifetime({}) > 950
    assert lifetime(SWAP) > 850 > lifetime(SWAP | {"learner.lifelong.doubt": 0})


def test_a_mouse_turns_to_nuts_when_berries_lose_their_worth(tmp_path):
    brief, change = {"world.time_limit": 1500}, {"schedules.berries.points": [[200, 0]]}
    run = animat.run(SHIPPED / "lifelong/berries.toml", brief, lives=48, out=tmp_path, report=False)
    frozen, lifelong = (
        animat.evaluate(run, change, lifelong=each, report=False).mean_lifetime
        for each in (False, True)
    )
    assert lifelong > 1.3 * frozen
