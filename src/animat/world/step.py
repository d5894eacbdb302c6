"""The one world step, and how a world begins."""

import jax.numpy as jnp
from jax import Array
from jax.typing import ArrayLike

from animat.world import life, meals
from animat.world.actions import Action, Eat
from animat.world.actions.move import distance_covered
from animat.world.dice import Dice
from animat.world.state import NOTHING, Conditions, State, rarely, select
from animat.world.subject import Subject
from animat.world.terrain import Terrain
from animat.world.world import World

AS_EVALUATED = Conditions()


def reset(world: World, seeds: ArrayLike, conditions: Conditions = AS_EVALUATED) -> State:
    """A new world for each seed, at a random time of day."""
    seeds = jnp.asarray(seeds, jnp.uint32)
    state = _build(world, seeds, jnp.zeros(seeds.shape, jnp.int32), conditions)
    smells = {kind: world.habitat.smell.clean(world.habitat, len(seeds)) for kind in world.smelt}
    return perceive(world, _follow_routes(world, state._replace(smells=smells)))


def step(
    world: World, state: State, actions: dict[str, Array], conditions: Conditions = AS_EVALUATED
) -> State:
    """Advance by one step. `actions` holds, for each species, indices into `World.choices`.

    A slot whose life ended in the last step ignores its action, and may get a newborn in this.
    """
    vacant = {species: ~animats.alive for species, animats in state.animats.items()}
    state = _act(world, _begin(state), actions)
    for species in world.species:
        state = life.wear(Subject(world, state, species))
    state = _grow_food(world, _move_patches(world, state))
    for species in world.species:
        state = life.replenish(Subject(world, state, species), vacant[species], conditions)
    if world.habitat.rebuild and not world.living:
        state = _rebuild(world, state, vacant[world.focal].all(axis=0), conditions)
    return perceive(world, _spread_smells(world, _follow_routes(world, state)))


def perceive(world: World, state: State) -> State:
    """Bring every animat's contacts and readings up to date."""
    for species in world.species:
        me = Subject(world, state, species)
        me = me._replace(state=me.becoming(me.animats._replace(contacts=meals.find_contacts(me))))
        readings = {}
        for name, sense in me.body.senses.items():
            previous = me.animats.readings[name]
            reading = jnp.asarray(sense.read(me, previous), jnp.float32)
            readings[name] = jnp.broadcast_to(reading, previous.shape)
        state = me.becoming(me.animats._replace(readings=readings))
    return state


def _build(world: World, seeds: Array, tick: Array, conditions: Conditions) -> State:
    dice = Dice(seeds).again(tick).about("build")
    terrain = Terrain(world.habitat, {}).with_patches_moved(dice.about("patches"), [])
    state = State(
        dice=dice,
        seed=seeds,
        tick=tick,
        age=jnp.zeros_like(tick),
        clock=dice.about("clock").integers(0, world.habitat.day),
        patches=terrain.patches,
        food={name: food.stock(terrain, dice.about(name)) for name, food in world.food.items()},
        animats={},
        smells={},
    )
    return state._replace(
        animats={
            species: life.newborns(Subject(world, state, species), conditions)
            for species in world.species
        }
    )


def _rebuild(world: World, state: State, finished: Array, conditions: Conditions) -> State:
    def rebuild(old: State) -> State:
        return select(finished, _build(world, old.seed, old.tick, conditions), old)

    # Smells are large, so they stay out of the branch. `_spread_smells` clears them.
    return rarely(finished, rebuild, state._replace(smells={}))._replace(smells=state.smells)


def _begin(state: State) -> State:
    """Move the clocks on, and forget the last step's events."""
    animats = {
        species: animats._replace(
            moved=jnp.zeros_like(animats.moved),
            hurt=jnp.zeros_like(animats.hurt),
            meal=jnp.full_like(animats.meal, NOTHING),
            crowded_out=jnp.zeros_like(animats.crowded_out),
        )
        for species, animats in state.animats.items()
    }
    tick = state.tick + 1
    return state._replace(
        dice=Dice(state.seed).again(tick),
        tick=tick,
        age=state.age + 1,
        clock=state.clock + 1,
        animats=animats,
    )


def _act(world: World, state: State, actions: dict[str, Array]) -> State:
    deeds: list[tuple[str, Action, Array]] = []
    eating: dict[str, Array] = {}
    for species, chosen in actions.items():
        me, first = Subject(world, state, species), 0
        for name, action in me.body.actions.items():
            last = first + len(action.choices(name, world.habitat))
            doing = me.animats.alive & (chosen >= first) & (chosen < last)
            deeds.append((species, action, jnp.where(doing, chosen - first, NOTHING)))
            if isinstance(action, Eat):
                eating[species] = eating.get(species, False) | doing
            first = last

    state = meals.serve(world, state, eating)
    for species, action, choice in sorted(deeds, key=lambda deed: deed[1].moves):
        state, effort = action.perform(Subject(world, state, species), choice)
        me = Subject(world, state, species)
        animats = me.animats
        for need, cost in action.cost.items():
            animats = animats.changed(need, -cost * me.body.scale(action.scaling) * effort)
        state = me.becoming(animats)
    return state


def _move_patches(world: World, state: State) -> State:
    if not (world.habitat.patches_move_every and state.patches):
        return state
    due = state.age % world.habitat.patches_move_every == 0
    occupied = [state.locate(name) for name, body in world.species.items() if not body.route]

    def move(old: State) -> State:
        dice = old.dice.about("patches")
        terrain = Terrain(world.habitat, old.patches).with_patches_moved(dice, occupied)
        food = {
            name: world.food[name].stock(terrain, dice.about(name))
            if world.food[name].region in old.patches
            else items._replace(present=items.present & ~terrain.is_rock(items.position))
            for name, items in old.food.items()
        }
        return select(due, old._replace(patches=terrain.patches, food=food), old)

    moved = rarely(due, move, state._replace(animats={}, smells={}))
    return state._replace(patches=moved.patches, food=moved.food)


def _grow_food(world: World, state: State) -> State:
    terrain = Terrain(world.habitat, state.patches)
    return state._replace(
        food={
            name: food.advance(state.food[name], terrain, state.dice.about(name, "grow"))
            for name, food in world.food.items()
        }
    )


def _follow_routes(world: World, state: State) -> State:
    period = world.habitat.patches_move_every
    under_way = state.age % period if period else state.age
    for species, body in world.species.items():
        if body.route:
            me = Subject(world, state, species)
            moves = distance_covered(under_way, me.body.speed)
            position = body.route.positions(me.terrain, moves, me.slots)
            moved = jnp.abs(position - me.position).sum(axis=0) * (under_way > 0)
            state = me.becoming(me.animats._replace(position=position, moved=moved.astype(float)))
    return state


def _spread_smells(world: World, state: State) -> State:
    smells = {}
    for name, field in state.smells.items():
        kind = world.food[name] if name in world.food else Subject(world, state, name).body
        position, present = state.locate(name)
        emission = jnp.where(present, kind.scent * kind.size, 0)
        spread = world.habitat.smell.advance(world.habitat, field, position, emission)
        smells[name] = jnp.where(state.age > 0, spread, 0) if world.habitat.rebuild else spread
    return state._replace(smells=smells)
