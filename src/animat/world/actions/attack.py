"""Attacking."""

from typing import TYPE_CHECKING, Self

from animat.errors import FieldError, require_known
from animat.lazy import Array, jnp
from animat.parts import Amount, Name, Names, Share
from animat.world.actions.base import Action
from animat.world.neighbours import within_reach
from animat.world.state import PREDATION, Animats, State
from animat.world.subject import Subject

if TYPE_CHECKING:
    from animat.world.body import Body
    from animat.world.ecosystem import Ecosystem


class Attack(Action, name="attack"):
    """Strike all prey within reach, which wounds each by a random amount or may kill it."""

    role = "attack"

    of: Names
    """The species that it harms."""
    force: Amount = 0.2
    """The damage is uniform between 0 and this."""
    drains: Name | None = None
    """The prey's need that takes the damage. Its first if omitted."""
    kills: Share | None = None
    """The chance that a strike kills. If given, a strike that does not kill leaves no wound, and
    one that does takes the need to its deadly bound, so that death costs happiness."""
    by: Name | None = None
    """A vision sense. Force or chance then shrinks to the share of its reach that it can see."""

    @property
    def prey(self) -> list[str]:
        return self.of

    def harmless(self) -> Self:
        return self.replace(force=0.0, kills=None if self.kills is None else 0.0)

    def perform(self, me: Subject, choice: Array) -> tuple[State, Array]:
        strike = self._wound if self.kills is None else self._kill
        for species in self.of:
            me = me._replace(state=me.other(species).becoming(strike(me, species, choice >= 0)))
        return me.state, choice >= 0

    def _wound(self, me: Subject, species: str, striking: Array) -> Animats:
        prey = me.other(species)
        blows = jnp.where(striking, self.force * me.rng("attack").uniform(me.slots), 0)
        damage = _received(me, prey, blows) * self._share_seen(me, species)
        wounded = prey.animats.changed(self._target(prey.body), -damage)
        return wounded._replace(hurt=wounded.hurt | (damage > 0))

    def _kill(self, me: Subject, species: str, striking: Array) -> Animats:
        assert self.kills is not None
        prey = me.other(species)
        strikes = _received(me, prey, striking.astype(jnp.float32))
        spared = (1 - self.kills * self._share_seen(me, species)) ** strikes
        killed = prey.animats.alive & (me.rng("kill", species).uniform(prey.slots) > spared)
        animats = prey.animats._replace(cause=jnp.where(killed, PREDATION, prey.animats.cause))
        if not prey.body.needs:
            return animats
        # Reward is the change in happiness, so a death that changed no need would be free.
        need = prey.body.needs[name := self._target(prey.body)]
        bounds = (need.dies_below, need.dies_above, need.domain[0])
        worst = next(bound for bound in bounds if bound is not None)
        return animats.changed(name, jnp.where(killed, worst - animats.needs[name], 0))

    def _target(self, prey: "Body") -> str:
        return self.drains or next(iter(prey.needs))

    def _share_seen(self, me: Subject, species: str) -> Array | float:
        """Below a cell, sight still sets the area that a hunter searches, and so its catch."""
        if not self.by:
            return 1.0
        squared_range = me.body.senses[self.by].squared_range(me, species)
        return jnp.minimum(squared_range / (me.body.reach + 0.5) ** 2, 1)

    def check(self, ecosystem: "Ecosystem", body: "Body") -> None:
        if self.by:
            require_known("by", "sense", self.by, body.senses)
            detections = body.senses[self.by].detects(ecosystem.habitat)
            if {*self.of} - {each.of for each in detections if each.signal == "attraction"}:
                raise FieldError("by", f"{self.by!r} must be a vision sense of all its prey.")
        for species in self.of:
            require_known("of", "species", species, ecosystem.species)
            needs = ecosystem.species[species].needs
            if not needs and self.kills is None:
                raise FieldError("of", f"{species!r} has no need to damage. Give it one.")
            if self.drains:
                require_known("drains", f"need of {species}", self.drains, needs)


def _received(me: Subject, prey: Subject, blows: Array) -> Array:
    """The sum of the blows that reach each prey, from others than itself."""
    total = within_reach(me.habitat, prey.position, me.position, blows, me.body.reach, "add")
    return total - blows if prey.species == me.species else total
