"""Stable-Baselines3 learns e1, and is then tested like one of animat's own runs.

pip install stable-baselines3
python examples/stable_baselines3_e1.py
"""

import argparse

import torch
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import VecNormalize

import animat


def train(steps: int, seed: int) -> PPO:
    # Observations come scaled as animat's own networks get them, so only rewards need scaling.
    worlds = make_vec_env(lambda: animat.gymnasium_env("e1", scaled=True), n_envs=32, seed=seed)
    model = PPO(
        "MlpPolicy",
        VecNormalize(worlds, norm_obs=False, gamma=0.997),
        n_steps=128,
        batch_size=512,
        n_epochs=4,
        gamma=0.997,
        ent_coef=0.001,
        learning_rate=lambda remaining: 3e-3 * remaining,
        seed=seed,
        device="cpu",
    )
    return model.learn(steps)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--steps", type=int, default=500_000)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()

    torch.set_num_threads(1)  # more only slow a network this small
    model = train(options.steps, options.seed)
    policy = animat.External(lambda seen: model.predict(seen)[0], batched=True, scaled=True)
    tested = animat.evaluate("e1", policy=policy, seed=options.seed)
    print(f"Mean lifetime over {tested.results['lives']} lives: {tested.mean_lifetime:.0f} steps")
    print(f"Results: {tested.folder}")


if __name__ == "__main__":
    main()
