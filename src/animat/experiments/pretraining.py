"""Training a scenario from start to finish, with its log and its checkpoints."""

import time
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from animat.experiments.checkpoints import Checkpoint
from animat.experiments.progress import Listener, Update
from animat.learning import Trainer
from animat.scenario.model import Scenario, Weights

MOST_LOG_ROWS = 500  # longer runs pool their updates, so memory does not grow with steps
RECENT_ROWS = 10
UPDATES, LIVES, LIFETIME, REWARD = range(4)  # the totals in a row of the log


class Trained(NamedTuple):
    weights: Weights
    log: pd.DataFrame
    summary: dict[str, Any]


def train(scenario: Scenario, listener: Listener, checkpoint: Checkpoint | None = None) -> Trained:
    """Train every learning species, going on from `checkpoint` if it holds anything."""
    weights = scenario.untrained()
    trainer = Trainer(
        scenario.simulation(weights),
        scenario.pupils(weights),
        scenario.learner,
        scenario.steps,
        scenario.seed,
    )
    total, rows = trainer.updates * trainer.steps_per_update, min(trainer.updates, MOST_LOG_ROWS)
    listener(Update("compiling", 0, total))
    began = time.perf_counter()
    state = trainer.start()
    trainer.compile(state)
    compile_seconds = time.perf_counter() - began

    logs = {species: np.zeros((rows, 4)) for species in weights}
    seconds = 0.0
    if checkpoint:
        state, logs, seconds = checkpoint.restore((state, logs, seconds))

    while state.updates < trainer.updates:
        row = state.updates * rows // trainer.updates
        began = time.perf_counter()
        state, outcomes = trainer.update(state)
        seconds += time.perf_counter() - began
        for species, outcome in outcomes.items():
            logs[species][row] += (1, *outcome)
        if checkpoint and (checkpoint.due or state.updates == trainer.updates):
            checkpoint.save((state, logs, seconds))
        recent = logs[scenario.focus][max(row + 1 - RECENT_ROWS, 0) : row + 1].sum(axis=0)
        lifetime = recent[LIFETIME] / recent[LIVES] if recent[LIVES] else None
        done = state.updates * trainer.steps_per_update
        listener(Update("training", done, total, lifetime, outcomes[scenario.focus].reward))

    return Trained(
        {name: [each.network for each in own.optimised] for name, own in state.progress.items()},
        pd.concat([_table(name, log, trainer.steps_per_update) for name, log in logs.items()]),
        {"steps": total, "seconds": seconds, "compile_seconds": compile_seconds},
    )


def _table(species: str, log: np.ndarray, steps_per_update: int) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "species": species,
            "step": log[:, UPDATES].cumsum().astype(int) * steps_per_update,
            "lives": log[:, LIVES].astype(int),
            "lifetime": pd.Series(log[:, LIFETIME]) / log[:, LIVES],
            "reward": log[:, REWARD] / log[:, UPDATES],
        }
    )
