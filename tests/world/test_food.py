"""Meals, and food that grows and spoils."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from pond import WORLDS, Pond, about


def hungry_pond(overrides=()):
    pond = Pond(overrides)
    pond.prey.needs["energy"][:] = pond.hunter.needs["energy"][:] = 0.501
    return pond


def test_eating_reaches_one_cell_diagonals_included():
    pond = hungry_pond()
    pond.put("kelp", (3, 20), (8, 21), (16, 21))
    pond.step(["eat"] * 3)
    assert_allclose(pond.prey.needs["energy"][:, 0], [0.9, 0.9, 0.5], rtol=1e-6)
    assert pond.state.food["kelp"].present[:3, 0].tolist() == [False, False, True]


def test_a_meal_gives_each_nutrient_to_its_need_and_the_excess_is_lost():
    pond = Pond()
    pond.put("fruit", (2, 21))
    pond.put("kelp", (8, 21))
    pond.step(["eat", "eat"])
    assert_allclose(pond.prey.needs["energy"][:2, 0], [0.899, 1], rtol=1e-6)
    assert_allclose(pond.prey.needs["vitamins"][:2, 0], [0.899, 0.499], rtol=1e-6)
    pond.step()
    assert_allclose(pond.prey.needs["energy"][1], 0.999, rtol=1e-6)


def test_food_that_feeds_no_need_is_not_eaten():
    pond = hungry_pond()
    pond.put("meat", (2, 21))
    pond.step(["eat"])
    assert pond.state.food["meat"].present[0].all()
    assert (pond.prey.meal == -1).all()


def test_a_meal_is_one_touching_item_chosen_evenly_whatever_its_kind():
    pond = hungry_pond()
    pond.put("kelp", (2, 21), (3, 21))
    pond.put("fruit", (1, 20))
    pond.step(["eat"])
    food = pond.state.food
    eaten = ~np.concatenate([food["kelp"].present[:2], food["fruit"].present[:1]])
    assert (eaten.sum(axis=0) == 1).all()
    assert eaten.mean(axis=1) == about(1 / 3)


def test_an_item_feeds_one_animat_and_ties_are_fair_across_species():
    pond = hungry_pond()
    pond.put("kelp", (5, 5))
    pond.put("prey", (4, 5), (5, 5), (6, 6))
    pond.put("hunter", (5, 4))
    pond.step(["eat"] * 3, ["eat"])
    fed = np.concatenate([pond.prey.needs["energy"], pond.hunter.needs["energy"][:1]]) > 0.8
    assert (fed.sum(axis=0) == 1).all()
    assert fed.mean(axis=1) == about(1 / 4)
    assert not pond.state.food["kelp"].present.any()


def test_endless_food_feeds_everyone_and_stays():
    pond = hungry_pond()
    pond.put("spring", (5, 5))
    pond.put("prey", (4, 5), (5, 5))
    pond.step(["eat", "eat"])
    assert_allclose(pond.prey.needs["energy"][:2], 0.6, rtol=1e-6)
    assert pond.state.food["spring"].present.all()


def test_meat_follows_the_senescence_rule_and_lasts_36_steps():
    senescence = [0.0001]
    while senescence[-1] < 1:
        senescence.append(senescence[-1] + 0.3 * senescence[-1])
    assert len(senescence) - 1 == 36

    pond = hungry_pond()
    ages = np.arange(WORLDS) % 36
    pond.put("meat", (22, 1), (10, 10))
    pond.state.food["meat"].age[:] = ages
    pond.step([], ["eat"])
    protein = np.maximum(0.4 - np.array(senescence)[ages] / 2, 0)
    assert protein.min() == 0
    assert_allclose(pond.hunter.needs["energy"][0], 0.5 + protein, atol=1e-5)
    assert (pond.state.food["meat"].present[1] == (ages + 1 < 36)).all()


def test_a_new_world_holds_the_initial_items_in_their_region():
    kelp = Pond().fresh().food["kelp"]
    assert (kelp.present.sum(axis=0) == 3).all()
    assert set(kelp.position[1][kelp.present]) == set(range(12))


@pytest.mark.parametrize(
    ("field", "rate", "expected"),
    [("per_step", 0.5, 0.5), ("regrowth", 0.4, 0.4 * 2 * (1 - 2 / 8)), ("per_step", 50.0, 6)],
)
def test_food_grows_at_its_rate_in_its_region_up_to_its_maximum(field, rate, expected):
    pond = Pond({f"food.kelp.{field}": rate})
    pond.put("kelp", (1, 1), (2, 2))
    pond.step()
    kelp = pond.state.food["kelp"]
    assert kelp.present.sum(axis=0).mean() - 2 == pytest.approx(expected, abs=0.09)
    assert kelp.position[1][kelp.present].max() == 11
    assert (kelp.position[:, 0] == 1).all()
