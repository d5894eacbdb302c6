"""A sensible forager for any species: the scripted reference that learners are held against."""

import jax.numpy as jnp
from jax import Array

from animat.brains.policy import Percepts
from animat.brains.script import Script, Still, alignment, doing, upwards
from animat.errors import FieldError, require_known
from animat.parts import Name, Number, Part, Share
from animat.world import Layout
from animat.world.actions import Attack, Dash, Eat, Move
from animat.world.senses import SmellSense, Touch, Vision

ADJACENT = 0.4  # vision of one object is at least 0.5 when it touches, and at most 0.25 when not
RESTLESSNESS = 0.02  # the odds of a random move, which free it from dead ends
HIDING_MARGIN = 0.9  # it stops rising a little short of the signal that would send it down


class Trigger(Part):
    """Holds while a sensory variable is above a level."""

    sense: Name
    """The sense that gives the variable."""
    above: Number
    """The level."""


class Forage(Script, name="forage"):
    """Rests until a meal would do it good, then seeks that food, or prey, by sight or smell."""

    waste: Share = 0
    """The share of a meal that it is willing to waste."""
    trail: Name | None = None
    """A smell sense whose gradient it climbs when it cannot sense the food."""
    hide: Trigger | None = None
    """When to dive."""
    flee: Trigger | None = None
    """When to move down the gradient of that smell."""
    dash: Trigger | None = None
    """When to dash."""

    def odds(self, percepts: Percepts) -> Array:
        layout = percepts.layout
        never = jnp.zeros(percepts.observation.shape[1:], bool)
        hungry, at_food, at_danger, urgency = never, never, never, jnp.zeros(never.shape)
        lead = jnp.zeros((len(layout.world.habitat.size), *never.shape))
        for food in layout.world.diet(layout.body):
            wanted, dangerous, lack = self._appetite(percepts, food)
            near = _is_near(percepts, food)
            hungry |= wanted
            at_food |= near & wanted
            at_danger |= near & dangerous
            direction = _direction_to(percepts, food)
            if direction is not None:
                first = wanted & (lack > urgency) & (direction != 0).any(axis=0)
                lead, urgency = jnp.where(first, direction, lead), jnp.where(first, lack, urgency)

        at_prey = never
        other_leads = [percepts.reading(self.trail)[1:]] if self.trail else []
        for attack in layout.body.actions.values():
            for prey in attack.of if isinstance(attack, Attack) else []:
                at_prey |= _is_near(percepts, prey)
                other_leads.append(_direction_to(percepts, prey))
        for direction in other_leads:
            if direction is not None:
                lead = jnp.where((lead != 0).any(axis=0), lead, direction)

        moves = _towards(layout, lead)
        moves = jnp.where(at_food & at_danger, 1.0, moves)
        if self.hide:
            exposed = percepts(self.hide.sense) > HIDING_MARGIN * self.hide.above
            moves *= 1 - exposed * upwards(layout)

        # Later rules override earlier ones.
        rules = [
            (hungry, doing(layout, Move, moves)),
            (hungry & at_prey, doing(layout, Attack)),
            (at_food & ~at_danger, doing(layout, Eat)),
            *self._escapes(percepts),
        ]
        odds = jnp.asarray(Still().odds(percepts))
        for applies, response in rules:
            odds = jnp.where(applies, response, odds)
        return odds

    def _appetite(self, percepts: Percepts, food: str) -> tuple[Array, Array, Array]:
        """Whether a meal of it is wanted, whether it does harm, and how badly it is needed."""
        world, body = percepts.layout.world, percepts.layout.body
        fits, dangerous, lack = jnp.bool(True), jnp.bool(False), jnp.float32(0)
        for name, need in body.needs.items():
            gain, level = world.gain(body, food, name), percepts(name)
            low, high = need.domain
            if need.dies_above is None:
                worthwhile = (gain > 0) & (level + gain * (1 - self.waste) <= high)
                dangerous |= gain < 0
            else:
                best = low if need.dies_below is None else (need.dies_below + need.dies_above) / 2
                worthwhile = abs(level + gain * (1 - self.waste) - best) < abs(level - best)
                dangerous |= (gain != 0) & (abs(level + gain - best) > abs(need.dies_above - best))
            fits &= worthwhile | (gain == 0)
            lack += jnp.where(gain > 0, high - level, level - low) * (gain != 0) / (high - low)
        return fits & ~dangerous, dangerous, lack

    def _escapes(self, percepts: Percepts) -> list[tuple[Array, Array]]:
        layout = percepts.layout
        escapes = []
        if self.flee:
            away = _towards(layout, -percepts.reading(self.flee.sense)[1:])
            escapes.append((self.flee, doing(layout, Move, away)))
        if self.hide:
            down = jnp.roll(upwards(layout), 1, axis=0)
            escapes.append((self.hide, doing(layout, Move, down)))
        if self.dash:
            escapes.append((self.dash, doing(layout, Dash)))
        return [(percepts(when.sense) > when.above, response) for when, response in escapes]

    def check(self, layout: Layout) -> None:
        for field, trigger in {"hide": self.hide, "flee": self.flee, "dash": self.dash}.items():
            if trigger:
                require_known(f"{field}.sense", "variable", trigger.sense, layout.domains())
        if self.trail:
            layout.require_gradient("trail", self.trail)
        if self.flee:
            layout.require_gradient("flee.sense", self.flee.sense)
        if self.dash and not any(isinstance(own, Dash) for own in layout.body.actions.values()):
            raise FieldError("dash", 'needs the "dash" action. Add it, or unset this rule.')


def _is_near(percepts: Percepts, kind: str) -> Array:
    if (touch := percepts.about(kind, Touch)) is not None:
        return touch[0] > 0
    if (sight := percepts.about(kind, Vision)) is not None:
        return (sight**2).sum(axis=0) > ADJACENT**2
    return jnp.bool(False)


def _direction_to(percepts: Percepts, kind: str) -> Array | None:
    smell = percepts.about(kind, SmellSense)
    gradient = smell[1:] if smell is not None and len(smell) > 1 else None
    sight = percepts.about(kind, Vision)
    return gradient if sight is None else sight


def _towards(layout: Layout, vector: Array) -> Array:
    """Odds for each direction that favour those along `vector`."""
    along = alignment(layout, vector)
    return (jnp.maximum(along, 0) / (along.max(axis=0) + 1e-20)) ** 2 + RESTLESSNESS
