"""The peers, each learning at the equal settings on an environment that costs nothing.

`python benchmarks/peers.py NAME` prints one peer's training steps a second.
"""

import sys
import time

import gymnasium
import numpy as np
from stable_baselines3.common.vec_env import VecEnv

ACTORS, HORIZON, MINIBATCH, EPOCHS = 48, 128, 512, 3
OBSERVATIONS, ACTIONS = 8, 6  # as in e4
SETTINGS = {"n_steps": HORIZON, "batch_size": MINIBATCH, "n_epochs": EPOCHS, "device": "cpu"}


class Free(VecEnv):
    """Hands back the same arrays at every step. Episodes end as rarely as e4's lives."""

    def __init__(self, episode: int) -> None:
        space = gymnasium.spaces.Box(-1, 1, (OBSERVATIONS,), np.float32)
        super().__init__(ACTORS, space, gymnasium.spaces.Discrete(ACTIONS))
        rng = np.random.default_rng(0)
        self.observations = rng.uniform(-1, 1, (ACTORS, OBSERVATIONS)).astype(np.float32)
        self.rewards = rng.normal(size=ACTORS).astype(np.float32)
        self.infos = [{} for _ in range(ACTORS)]
        self.episode, self.steps = episode, 0

    def reset(self):
        return self.observations

    def step_wait(self):
        self.steps += 1
        ended = np.full(ACTORS, self.steps % self.episode == 0)
        return self.observations, self.rewards.copy(), ended, self.infos

    def get_attr(self, attr_name, indices=None):
        return [None] * ACTORS

    def _nothing(self, *arguments, **keywords):
        return []

    step_async = close = set_attr = env_method = env_is_wrapped = _nothing


def sbx():
    from flax import linen
    from sbx import PPO

    networks = {"net_arch": [64, 64], "activation_fn": linen.tanh}
    return PPO("MlpPolicy", Free(4096), policy_kwargs=networks, **SETTINGS), 15


def stable_baselines3():
    from stable_baselines3 import PPO

    return PPO("MlpPolicy", Free(4096), policy_kwargs={"net_arch": [64, 64]}, **SETTINGS), 10


def recurrent_ppo():
    from sb3_contrib import RecurrentPPO

    shared = {"shared_lstm": True, "enable_critic_lstm": False, "net_arch": []}
    networks = {"lstm_hidden_size": 256, "n_lstm_layers": 2, **shared}
    return RecurrentPPO("MlpLstmPolicy", Free(4096), policy_kwargs=networks, **SETTINGS), 1


def rate(peer) -> float:
    model, updates = peer()
    model.learn(ACTORS * HORIZON)  # warms up and compiles
    steps, timings = updates * ACTORS * HORIZON, []
    for _ in range(3):
        began = time.perf_counter()
        model.learn(steps, reset_num_timesteps=False)
        timings.append(time.perf_counter() - began)
    return steps / min(timings)


if __name__ == "__main__":
    peers = {peer.__name__: peer for peer in (sbx, stable_baselines3, recurrent_ppo)}
    print(rate(peers[sys.argv[1]]))
