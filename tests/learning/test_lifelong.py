"""Lifelong learning (§4.4): an animat learns from its own life, and takes that to the grave."""

from functools import partial

import jax
import numpy as np
import pytest

import animat
from animat.learning.agent import merge_animats
from animat.learning.doubt import Expectation
from animat.learning.lifelong import inborn, learn_alone
from animat.simulation import begin, pack, rollout

STEPS = 128
BOX = {
    "world": {"time_limit": 400},
    "species": {
        "rat": {
            "needs": {"food": {"start": 0.3, "decay": 0.01}},
            "actions": {
                "idle": {},
                "left": {"kind": "press", "effects": {"pellet": {"gives": {"food": 0.015}}}},
                "right": {"kind": "press"},
            },
            "motivations": {
                "more": {"kind": "sum", "terms": {"food": {"a": {"utility": "linear"}}}}
            },
        }
    },
    "measures": {"left": {"mean": "action.left", "by": "age", "bins": {"age": 100}}},
}


@pytest.fixture(scope="module")
def learn(e1_run):
    """One animat's numbers after some lessons, each of which is a factor and a step of death."""
    scenario = animat.load(e1_run.scenario, {"learner.lifelong.every": STEPS})
    simulation = pack(scenario.simulation(e1_run.weights))
    lived = rollout(simulation, begin(simulation, np.arange(48, dtype=np.uint32)), steps=STEPS)
    track = jax.tree.map(
        lambda each: np.array(merge_animats(each)[..., :1]), lived[1].tracks["copepod"]
    )
    newborn = inborn(scenario.layout(), scenario.learner, e1_run.weights["copepod"])
    naive = Expectation.naive(scenario.layout())
    update = jax.jit(
        partial(learn_alone, scenario.layout(), scenario.learner, 0.99, naive, newborn)
    )
    reward = np.random.default_rng(0).standard_normal((1, STEPS, 1), np.float32)

    def after(*lessons):
        individual = newborn
        for factor, death in lessons:
            alive = np.arange(STEPS + 1)[:, None] != death
            individual = update(
                individual,
                track._replace(moments=track.moments._replace(alive=alive)),
                factor * reward,
            )
        return np.concatenate(
            [np.ravel(leaf) for leaf in jax.tree.leaves(individual.agent.networks)]
        )

    return after


def test_what_was_learned_goes_to_the_grave(learn):
    assert (learn((1, None), (1, None)) != learn((-1, None), (1, None))).any()
    opposite_before = np.where(np.arange(STEPS)[:, None] <= 60, -1, 1).astype("f")
    assert (learn((1, None), (1, 60)) == learn((-1, None), (opposite_before, 60))).all()


@pytest.mark.parametrize("algorithm", ["ppo", "q"])
def test_a_blank_brain_finds_the_lever_within_its_life(algorithm, evaluate):
    changes = {"learner.algorithm": algorithm, "learner.lifelong.every": 4}
    presses = evaluate(BOX, changes, lifelong=True).measure("left")["value"]
    assert presses.iloc[-1] > 0.55  # by chance, a third
