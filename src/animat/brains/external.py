"""Any Python function as a policy."""

from collections.abc import Callable
from typing import Any

import equinox as eqx
import jax
import jax.numpy as jnp
import numpy as np
from jax import Array

from animat.brains.policy import Percepts


class External(eqx.Module):
    """Calls `function(observation)` for each animat, and takes the action that it returns."""

    function: Callable[[Any], Any] = eqx.field(static=True)

    def blank_memory(self, animats: int, worlds: int) -> None:
        return None

    def decide(self, percepts: Percepts, memory: None) -> tuple[Array, None]:
        rows, *batch = percepts.observation.shape

        def ask(observations: Any) -> Any:
            each = np.asarray(observations).reshape(rows, -1).T
            return np.array([self.function(one) for one in each], np.int32).reshape(batch)

        action = jax.pure_callback(ask, jax.ShapeDtypeStruct(batch, np.int32), percepts.observation)
        choices = len(percepts.layout.choices)
        return jnp.log(jax.nn.one_hot(action, choices, axis=0)), None
