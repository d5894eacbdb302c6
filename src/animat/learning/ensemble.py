"""Training several seeds of one scenario as one program, which keeps a GPU busy."""

import operator
from functools import partial
from typing import Any

import jax
import numpy as np

from animat.learning.training import Outcome, Trainer, TrainingState


class Ensemble:
    """Trainers that differ only in their seeds, and have made equally many updates."""

    def __init__(self, trainers: list[Trainer], states: list[TrainingState]) -> None:
        self._trainers, self.updates = trainers, states[0].updates
        self._state = _stacked(states)
        in_turn = partial(trainers[0].carry_out, perform=partial(map, operator.call))
        self._carry_out = jax.jit(jax.vmap(in_turn))

    def update(self) -> list[dict[str, Outcome]]:
        """`Trainer.update` for every seed."""
        plans = _stacked([trainer.plan(self.updates) for trainer in self._trainers])
        self._state, gathered = self._carry_out(self._state, plans)
        self.updates += 1
        pairs = zip(self._trainers, self._unstacked(gathered), strict=True)
        return [trainer.outcomes(own) for trainer, own in pairs]

    @property
    def states(self) -> list[TrainingState]:
        return [state._replace(updates=self.updates) for state in self._unstacked(self._state)]

    def _unstacked(self, tree: Any) -> list[Any]:
        arrays = jax.device_get(tree)
        return [jax.tree.map(operator.itemgetter(n), arrays) for n in range(len(self._trainers))]


def _stacked(trees: list[Any]) -> Any:
    return jax.tree.map(lambda *leaves: np.stack(leaves), *trees)
