"""Q-learning with λ-returns, and no replay buffer or target network (PQN; Gallici et al., 2025).

Q is duelling (Wang et al., 2016): the critic's value of a moment, plus how far the actor prefers
the action to those that it would take on average.
"""

from typing import Any, ClassVar

from animat.lazy import Array, ArrayLike, jax, jnp
from animat.learning.advantages import advantages
from animat.learning.algorithm import Algorithm, Batch, Estimates, Hyperparameters, Transitions
from animat.parts import Positive, Ramp
from animat.simulation.rollout import pick


class Q(Algorithm, name="q"):
    """Learns what each action is worth if the best ones follow, and mostly takes the best."""

    defaults: ClassVar[dict[str, Any]] = {
        "learning_rate": [2e-3, 0],
        "gae_lambda": 0.8,
        "lifelong": {"learning_rate": 0.08},
    }

    per_need: bool = False
    """Whether it keeps a Q for each need's reward, and acts on their sum (Dulberg et al., 2023)."""
    duelling: bool = True
    """Otherwise the actor's outputs are Q itself, as in a textbook's table."""
    temperature: Ramp = [0.05, 0.005]
    """Actions are drawn by a softmax of Q over this, in units of the scaled reward."""
    epsilon: Ramp = [0.1, 0.001]
    """The chance of a random action."""
    resolution: Positive = 0.1
    """The Q that an actor's output of 1 stands for. One step's choice is worth little of a life."""

    def heads(self, needs: int) -> int:
        return max(needs, 1) if self.per_need else 1

    def policy(self, preferences: Array, progress: ArrayLike) -> Array:
        temperature, epsilon = (
            first + (last - first) * progress for first, last in (self.temperature, self.epsilon)
        )
        q = self.resolution * preferences.sum(axis=0)
        greedy = jax.nn.softmax((q - q.max(axis=0)) / (temperature + 1e-20), axis=0)
        return jnp.log((1 - epsilon) * greedy + epsilon / len(q) + 1e-30)

    def targets(self, steps: Transitions, estimates: Estimates, settings: Hyperparameters) -> Batch:
        policy = jnp.exp(self.policy(estimates.preferences, settings.progress))
        values = estimates.values * self.duelling
        best = values + self._gains(estimates.preferences, policy).max(axis=1)
        # Peng's Q(λ): each step looks ahead to a mix of the best Q and the next step's return.
        returns = best[:, :-1] + advantages(steps, best, settings)
        return {
            "action": steps.action,
            "policy": policy[:, :-1],
            "return": returns,
            "gain": returns - values[:, :-1],
        }

    def loss(
        self, estimates: Estimates, targets: Batch, settings: Hyperparameters
    ) -> tuple[Array, Batch]:
        """The squared error of Q. The gain averages 0, so it splits into these two."""
        loss, diagnostics = jnp.zeros(targets["action"].shape), {}
        if estimates.preferences is not None:
            gains = self._gains(estimates.preferences, targets["policy"])
            taken = pick(gains.swapaxes(0, 1), targets["action"][None])
            loss += 0.5 * ((taken - targets["gain"]) ** 2).sum(axis=0) / self.resolution**2
        if estimates.values is not None:
            diagnostics["value_loss"] = ((estimates.values - targets["return"]) ** 2).sum(axis=0)
            loss += settings.value_weight * diagnostics["value_loss"]
        return loss, diagnostics

    def _gains(self, preferences: Array, policy: Array) -> Array:
        """Q less the value, `[heads, choices, ...]`."""
        usual = (policy * preferences).sum(axis=1, keepdims=True)
        return self.resolution * (preferences - self.duelling * usual)
