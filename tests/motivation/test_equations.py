"""Chapter 3's equations, against the same formulas written out with `math`."""

import math

import jax
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from animat.motivation import (
    Bell,
    Drive,
    Exponential,
    Linear,
    Logarithmic,
    Parabolic,
    Product,
    Root,
    Satiation,
    Sigmoid,
    Sum,
    Survival,
    UpperSigmoid,
)

level = st.floats(0, 1)
LEVELS = np.linspace(0, 1, 21)
UTILITIES = [
    (Linear(), lambda x: x),
    (Logarithmic(base=7), lambda x: math.log(1 + 6 * x, 7)),
    (Root(power=0.3), lambda x: x**0.3),
    (Sigmoid(midpoint=0.4, steepness=8), lambda x: 1 / (1 + math.exp(-8 * (x - 0.4)))),
    (UpperSigmoid(steepness=3), lambda x: 2 / (1 + math.exp(-3 * x)) - 1),
    (Parabolic(centre=0.3, power=2.5), lambda x: 1 - abs(x - 0.3) ** 2.5),
    (Exponential(centre=0.6, base=3), lambda x: 2 - 3 ** abs(x - 0.6)),
    (Bell(centre=0.2, width=0.4), lambda x: math.exp(-((abs(x - 0.2) / 0.4) ** 2))),
    (Satiation(above=0.8, strength=4), lambda x: (x > 0.8) * -4 * (x - 0.8) ** 2),
]
TERMS = {
    "food": {"appetite": Root(), "fullness": Satiation(strength=100)},
    "water": {"thirst": Linear()},
    "light": {"shade": Linear(weight=-0.2, addend=0.2)},
}
HAPPINESSES = [
    Sum(terms=TERMS),
    Product(terms=TERMS, offsets={"light": 1}),
    Drive(set_points={"food": 1, "water": 0.5, "light": 0}, weights={"water": 2}),
]


def food_term(food):
    return math.sqrt(food) - 100 * max(food - 0.8, 0) ** 2


@pytest.mark.parametrize(("utility", "formula"), UTILITIES, ids=[u.name for u, _ in UTILITIES])
def test_equation_3_6_with_weight_and_addend_on_floats_numpy_and_jax(utility, formula):
    utility = utility.replace(weight=-2.0, addend=0.5)
    expected = [-2 * formula(x) + 0.5 for x in LEVELS]
    assert [utility(x) for x in LEVELS.tolist()] == pytest.approx(expected)
    assert utility(LEVELS) == pytest.approx(expected)
    assert np.asarray(jax.jit(utility.__call__)(LEVELS)) == pytest.approx(expected, abs=1e-5)


def test_a_utility_stretches_over_any_range():
    assert Root(over=[40, 20])(np.array([40, 35, 20])) == pytest.approx([0, 0.5, 1])


def test_a_steep_sigmoid_does_not_overflow():
    assert Sigmoid(steepness=1e4)(LEVELS[[0, -1]]).tolist() == [0, 1]


@given(level, level, level)
def test_sum_product_and_weighted_drive(food, water, light):
    expected = [
        food_term(food) + water + 0.2 * (1 - light),  # Eq. 3.3
        max(food_term(food), 0) * water * (1 + 0.2 * (1 - light)),  # Eq. 3.5
        1 - ((1 - food) ** 3 + 2 * abs(0.5 - water) ** 3 + light**3) ** (1 / 1.5),  # Eq. 3.11
    ]
    values = [happiness(food=food, water=water, light=light) for happiness in HAPPINESSES]
    assert values == pytest.approx(expected)


@given(level, level)
def test_the_general_product_of_equation_3_4(a, b):
    terms = {"a": {"u": Linear(weight=0.7)}, "b": {"u": Root(weight=0.4)}}
    product = Product(terms=terms, offsets={"a": 0.3, "b": 0.6})
    assert product(a=a, b=b) == pytest.approx((0.3 + 0.7 * a) * (0.6 + 0.4 * b**0.5))


@given(level, level)
def test_the_drive_of_equation_3_7_is_euclidean_with_exponents_of_two(a, b):
    drive = Drive(set_points={"a": 0.2, "b": 0.9}, power=2, root=2)
    assert drive(a=a, b=b) == pytest.approx(1 - math.dist((a, b), (0.2, 0.9)))


def test_two_negative_terms_do_not_multiply_to_happiness():
    term = {"u": Linear(addend=-2)}
    assert Product(terms={"a": term, "b": term})(a=0.0, b=0.0) == 0


@pytest.mark.parametrize("happiness", HAPPINESSES, ids=lambda each: each.name)
def test_happiness_is_the_same_on_floats_numpy_and_jax(happiness):
    states = dict(zip(TERMS, np.random.default_rng(0).random((3, 30)), strict=True))
    singly = [happiness({key: float(each[n]) for key, each in states.items()}) for n in range(30)]
    assert happiness(states) == pytest.approx(singly)
    assert np.asarray(jax.jit(happiness.__call__)(states)) == pytest.approx(singly, abs=1e-5)


@given(st.sampled_from(HAPPINESSES), st.lists(st.tuples(level, level, level), min_size=2))
def test_rewards_are_changes_in_happiness_so_a_loop_sums_to_zero(happiness, path):
    """Eq. 3.2 and §6.4.3."""
    states = [dict(zip(TERMS, state, strict=True)) for state in path]
    steps = zip(states, [*states[1:], states[0]], strict=True)
    rewards = [happiness.reward(before, 0, after, False) for before, after in steps]
    assert sum(rewards[:-1]) == pytest.approx(
        happiness(states[-1]) - happiness(states[0]), abs=1e-9
    )
    assert sum(rewards) == pytest.approx(0, abs=1e-9)


def test_the_baseline_pays_for_each_step_survived():
    assert Survival(per_step=2).reward({}, 0, {}, np.array([False, True])).tolist() == [2, 0]
