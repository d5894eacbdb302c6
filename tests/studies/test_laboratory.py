"""The laboratory's scenarios against the published set-ups."""

import numpy as np
import pytest
from box import play
from numpy.testing import assert_allclose

import animat
from animat.brains import Table
from animat.studies.files import SHIPPED

LABORATORY = SHIPPED / "laboratory"


def test_the_drug_and_the_response_follow_the_published_curves():
    always = {"schedules.phase.points": [[0, 1]]}
    minutes = 30 * np.arange(48)
    since = np.maximum(minutes - 60, 0)
    drug = -1.963 * np.exp(-0.003632 * since) + 1.964 * np.exp(-0.04064 * since)
    response = 15000 * (np.exp(-0.004704 * minutes) - np.exp(-0.004705 * minutes))
    for choice, expected in {"idle": drug, "respond": drug + response}.items():
        rat = play(LABORATORY / "anticipation.toml", [choice] * 48, always).animats["rat"]
        assert_allclose(rat.needs["temperature"][:, 0, 0], expected, atol=2e-3)


def test_the_rat_chooses_as_textbook_q_learning_does(tmp_path):
    """Against the risk experiment, written out again with NumPy."""
    rng, animals = np.random.default_rng(0), 20_000
    q, level, sure = np.zeros((2, animals)), np.zeros(animals), []
    for _ in range(30):
        risky = rng.random(animals) < 0.5 + 0.5 * np.tanh((q[1] - q[0]) / 10 / 2)
        after = level - 2 + np.where(risky, 8 * (rng.random(animals) < 0.25), 2)
        chosen = risky.astype(int), np.arange(animals)
        q[chosen] += 0.25 * (level**2 - after**2 + 0.8 * q.max(axis=0) - q[chosen])
        level = after
        sure.append(~risky)
    run = animat.evaluate(
        LABORATORY / "risk.toml", lifelong=True, lives=1000, out=tmp_path / "risk"
    )
    assert run.measure("sure_late")["value"].item() == pytest.approx(np.mean(sure[20:]), abs=0.035)
    assert np.mean(sure[20:]) > 0.7


def test_a_table_has_an_entry_for_each_combination_of_bins():
    table = Table(bins=[2, 1, 4]).build(3, 1, np.random.default_rng(0))
    table = type(table)(np.arange(8.0)[None], table.bins)
    inputs = np.array([[-2, -2, 2, 0], [5, -5, 0, 0], [-2, -1, 2, 0.5]], np.float32)
    assert table.step(np.zeros((0, 4)), inputs)[1].tolist() == [[0, 1, 7, 6]]


@pytest.mark.parametrize(("bins", "mend"), [([2, 1], "a list of 8"), (10, "fewer bins")])
def test_check_refuses_a_table_that_does_not_fit_what_is_observed(bins, mend):
    with pytest.raises(animat.AnimatError, match=rf"learner\.brain\.bins: .*{mend}"):
        animat.check("e4", {"learner.brain": {"kind": "table", "bins": bins}})
