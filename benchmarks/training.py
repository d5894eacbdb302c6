"""Training and whole runs, against SBX, Stable-Baselines3 and sb3-contrib at equal settings."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import Row, show

import animat
from animat.experiments.pretraining import train
from animat.experiments.progress import ignore

EQUAL = {
    "learner.actors": 48,
    "learner.horizon": 128,
    "learner.buffer": 48 * 128,
    "learner.minibatch": 512,
    "learner.epochs": 3,
    "learner.brain": {"kind": "mlp", "width": 64, "layers": 2, "shared": False},
}
LSTM = {
    "learner.brain": {"kind": "lstm", "width": 256, "layers": 2, "shared": True},
    "learner.sequence": 128,
}
OTHERS = ("e1", "e2", "e3", "e5", "e6", "ef", "ef-adaptive")
RATE = "steps/s"


def peer_rate(name: str) -> float:
    """In a process of its own, so that no library's threads disturb another's."""
    script = Path(__file__).with_name("peers.py")
    return float(subprocess.check_output([sys.executable, script, name]).split()[-1])


def rate(name: str, overrides: dict, updates: int = 40) -> float:
    scenario = animat.load(name, EQUAL | overrides, steps=updates * 48 * 128)
    summary = train(scenario, ignore).summary
    return summary["steps"] / summary["seconds"]


def whole_run(folder: Path, seed: int) -> float:
    """Seconds for `animat run e4`, with the compiled programs that `folder` holds so far."""
    command = [sys.executable, "-m", "animat", "run", "e4", "--seed", str(seed)]
    environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": str(folder / "cache")}
    began = time.perf_counter()
    subprocess.run(command, cwd=folder, env=environment, check=True, capture_output=True)
    return time.perf_counter() - began


def measure() -> list[Row]:
    sbx, e4 = peer_rate("sbx"), rate("e4", {})
    rows = [
        Row("Training e4", e4, "SBX", sbx, RATE),
        Row("Training e4", e4, "Stable-Baselines3", peer_rate("stable_baselines3"), RATE),
        *(Row(f"Training {name}", rate(name, {}), "e4", e4, RATE) for name in OTHERS),
        Row(
            "Training e4, LSTM",
            rate("e4", LSTM, 2),
            "sb3-contrib",
            peer_rate("recurrent_ppo"),
            RATE,
        ),
    ]
    with tempfile.TemporaryDirectory() as folder:
        for seed, cache in enumerate(("cold", "warm")):
            seconds = whole_run(Path(folder), seed)
            rows.append(Row(f"`animat run e4`, {cache}", seconds, "SBX, 1M steps", 1e6 / sbx, "s"))
    return rows


if __name__ == "__main__":
    show(measure())
