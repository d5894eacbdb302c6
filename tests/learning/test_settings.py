"""A preset lies under whatever is written."""

import pytest

import animat
from animat.learning import Learner
from animat.studies.cells import cells_of
from animat.studies.files import read_design


@pytest.mark.parametrize("preset", ["auto", "fast", "thesis"])
def test_a_written_setting_outlives_a_change_of_preset_or_algorithm(preset):
    own = {"extends": "e1", "learner": {"discount": 0.9}}
    for source in (own, animat.load(own), animat.load(own, learner="thesis")):
        changed = animat.load(source, {"learner.algorithm": "q"}, learner=preset).learner
        assert changed == Learner(preset=preset, algorithm="q", discount=0.9)


def test_a_setting_of_the_algorithm_or_the_brain_keeps_their_kind():
    changes = ["learner.algorithm=q", "learner.algorithm.per_need=true", "learner.brain.width=8"]
    learner = animat.load("e1", changes, learner="thesis").learner
    assert (learner.algorithm.name, learner.algorithm.per_need) == ("q", True)
    assert (learner.brain.name, learner.brain.width) == ("lstm", 8)


def test_the_thesis_preset_is_one_of_the_readings_that_were_tried():
    design, _, folder = read_design("thesis-learner")
    readings = {cell.factors["variant"]: cell.scenario.learner for cell in cells_of(design, folder)}
    assert readings["constant rates"] == (learner := Learner(preset="thesis"))
    assert (learner.worlds(6), learner.rollout_steps(1)) == (1, 10_240)
    assert not learner.conditions(0.5).exploring


def test_a_ramp_is_a_straight_line():
    learner = Learner(learning_rate=[3e-4, 0], entropy=[5e-3, 1e-5], clip=[0.2, 0.1])
    assert learner.hyperparameters(0.5, 0.99)[:3] == pytest.approx((1.5e-4, 2.505e-3, 0.15))


def test_a_brain_that_names_its_kind_takes_nothing_from_the_preset():
    stored = {"kind": "lstm", "width": 256, "layers": 2, "shared": True}  # as 0.1 wrote it
    assert Learner(preset="thesis", brain=stored).brain.dense == []
