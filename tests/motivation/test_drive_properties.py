"""The four properties of §3.2, under conditions in which they hold.

The first, second and fourth need the outcome to point straight at the set points, and the third
needs equal weights and a power above 1.
"""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from animat.motivation import Drive

BEST = {"food": 1.0, "water": 0.5}
share = st.floats(0.05, 0.95)
deficits = st.tuples(share, share).map(np.array)


@st.composite
def drives(draw):
    root = draw(st.floats(1, 3))
    return Drive(set_points=BEST, root=root, power=root + draw(st.floats(0.2, 3)))


def reward(drive, deficit, outcome):
    before, after = (
        dict(zip(BEST, np.array([*BEST.values()]) - short, strict=True))
        for short in (deficit, deficit - outcome)
    )
    return drive.reward(before, 0, after, False)


@given(drives(), deficits, share, share)
def test_reward_rises_with_the_dose(drive, deficit, dose, fraction):
    smaller = reward(drive, deficit, fraction * dose * deficit)
    assert reward(drive, deficit, dose * deficit) > smaller > 0


@given(drives(), deficits, share, st.floats(1.05, 3))
def test_deprivation_raises_the_reward_of_the_same_outcome(drive, deficit, dose, factor):
    assert reward(drive, factor * deficit, dose * deficit) > reward(drive, deficit, dose * deficit)


@given(drives(), share, share, share)
def test_the_greater_need_is_the_one_worth_meeting(drive, greater, fraction, dose):
    deficit = np.array([greater, fraction * greater])
    food, water = np.eye(2) * dose * deficit[1]
    assert reward(drive, deficit, food) > reward(drive, deficit, water)


@given(drives(), deficits, st.floats(0.05, 2), share)
def test_a_sure_outcome_beats_a_gamble_with_the_same_mean(drive, deficit, dose, risk):
    gamble = np.mean(
        [reward(drive, deficit, dose * luck * deficit) for luck in (1 - risk, 1 + risk)]
    )
    assert reward(drive, deficit, dose * deficit) > gamble


def test_equation_3_10_alone_does_not_make_a_larger_dose_better():
    drive, deficit = Drive(set_points=BEST), np.array([0.1, 0.5])
    smaller, larger = np.array([0.1, 0]), np.array([0.4, 0])
    assert larger @ deficit > 0
    assert np.linalg.norm(larger) < np.linalg.norm(deficit)
    assert reward(drive, deficit, larger) < reward(drive, deficit, smaller)
