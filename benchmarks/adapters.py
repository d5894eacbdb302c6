"""What a step costs through Gymnasium and PettingZoo, beside Gymnasium's own CartPole."""

from collections.abc import Callable
from typing import Any

import gymnasium
import numpy as np
from harness import Row, seconds, show

import animat

WORLDS = 256
# Nothing was tuned on this: 16 times the cells of e4, and 10 times its animats and food.
LARGE = {
    "world.size": [200, 200],
    "species.copepod.count": 60,
    "species.krill.count": 20,
    "food.plankton.max": 640,
    "food.plankton.per_step": 0.25,
}


def single(env: gymnasium.Env, steps: int) -> float:
    """Microseconds for a step with a random action, resets included."""
    actions = np.random.default_rng(0).integers(env.action_space.n, size=steps)

    def play() -> None:
        env.reset(seed=0)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return _microseconds(play, steps)


def vector(env: gymnasium.vector.VectorEnv, steps: int) -> float:
    """Steps a second, over all worlds."""
    choices = env.single_action_space.n
    actions = np.random.default_rng(0).integers(choices, size=(steps, env.num_envs))
    env.reset(seed=0)

    def play() -> None:
        for batch in actions:
            env.step(batch)

    return actions.size / seconds(play)


def parallel(env: Any, steps: int) -> float:
    """Microseconds for a step of the world, divided by the animats that are steered in it."""
    agents = len(env.reset(seed=0)[0])
    choices = env.action_space(env.agents[0]).n
    actions = np.random.default_rng(0).integers(choices, size=(steps, agents)).tolist()

    def play() -> None:
        env.reset(seed=0)
        for batch in actions:
            env.step(dict(zip(env.agents, batch, strict=False)))

    return _microseconds(play, steps * agents)


def _microseconds(job: Callable[[], None], steps: int) -> float:
    return 1e6 * seconds(job) / steps


def measure() -> list[Row]:
    cartpole = single(gymnasium.make("CartPole-v1"), 10_000)
    cartpoles = vector(gymnasium.make_vec("CartPole-v1", WORLDS), 2000)
    costs = {
        "Gymnasium step, e4": single(gymnasium.make("animat/E4-v0"), 3000),
        "Gymnasium step, large": single(gymnasium.make("animat/E4-v0", overrides=LARGE), 500),
        "PettingZoo step per agent, e4": parallel(animat.parallel_env("e4"), 2000),
        "PettingZoo step per agent, large": parallel(animat.parallel_env("e4", LARGE), 500),
    }
    rates = {
        f"VectorEnv, {WORLDS} worlds of {name}": vector(
            animat.vector_env(name, num_envs=WORLDS), steps
        )
        for name, steps in {"e1": 2000, "e4": 300}.items()
    }
    return [
        *(Row(path, cost, "CartPole-v1", cartpole, "µs") for path, cost in costs.items()),
        *(Row(path, rate, "CartPole-v1's", cartpoles, "steps/s") for path, rate in rates.items()),
    ]


if __name__ == "__main__":
    show(measure())
