"""The job that fills a simulation's folder."""

import math
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from animat import storage
from animat.errors import AnimatError, require_known
from animat.evaluation.protocol import check_policy
from animat.lazy import jax
from animat.populations import history, records
from animat.populations.history import History
from animat.populations.report import report_simulation
from animat.populations.writer import Position, reopened
from animat.progress import Listener, Update, ignore
from animat.runs import jobs as runs
from animat.scenario import Overrides, Scenario, Source, load
from animat.scenario.tables import Layer, assignments, merge_layers, nested
from animat.simulation import Simulation, begin, pack
from animat.simulation.headcount import live
from animat.simulation.packing import unload_if_many
from animat.storage import folders, results
from animat.storage.checkpoints import Checkpoint
from animat.storage.identity import fingerprint, plugin_hashes
from animat.storage.results import Run
from animat.world.rng import world_seeds

USUAL_STEPS = 10_000
MOST_STEPS = 16_000_000  # float32 counts an immortal animat's steps exactly up to 2**24
USUAL_INTERVAL, LONGEST_INTERVAL = 50, 10_000
LEAST_RECORDS = 200
FIXED = {"policy", "route"}  # the keys of a species that does not learn
DECISIVE = ("populations/records.py", "populations/history.py", "analysis/cycles.py")


def simulate(
    subject: Run | Source,
    overrides: Overrides = (),
    *,
    steps: int = USUAL_STEPS,
    policy: str | Mapping[str, str] | None = None,
    seed: int | None = None,
    every: int | None = None,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    progress: Listener = ignore,
) -> History:
    """Let a run's animats live, breed and die for `steps` world steps, or until none is left.

    `policy` puts a reference policy in place of the learned one, in every learning species or in
    those that it names. Counts are recorded `every` so many steps. Called again, it resumes.
    """
    unload_if_many()
    steps = _whole("steps", steps, MOST_STEPS)
    if every is None:
        every = min(USUAL_INTERVAL, math.ceil(steps / LEAST_RECORDS))
    every = _whole("every", every, LONGEST_INTERVAL)

    trained = runs.trained_run(subject)
    scenario = _changed(trained.scenario if trained else load(subject), overrides, seed)
    policies = _policies(scenario, policy)
    for each in policies.values():
        check_policy(each, has_brain=bool(trained))
    if trained:
        trained.require_fit(scenario)

    job: dict[str, Any] = {"steps": steps, "every": every, "policies": policies}
    job["weights"] = trained.summary["files"][results.WEIGHTS] if trained else None
    identity = fingerprint(scenario, *DECISIVE, simulation=job)
    words: list[object] = ["simulation", *dict.fromkeys(policies.values()), f"seed{scenario.seed}"]
    if out:
        folder = Path(out)
    elif trained:
        folder = folders.usual_folder(trained.folder, words, identity)
    else:
        folder = folders.usual_folder(runs.RUNS, [scenario.name, *words], identity)
    # An unfinished folder of 0.1 is known by its scenario, but a run's must not be taken over.
    known_by = None if (folder / results.WEIGHTS).exists() else scenario
    with folders.claim(folder, identity, known_by):
        if not (folder / results.SUMMARY).exists():
            weights = trained.weights_for(scenario) if trained else None
            simulation = scenario.simulation(weights, policies, living=True)
            storage.write(folder / results.SCENARIO, scenario.to_toml())
            job["last_step"] = _record(simulation, scenario.seed, steps, every, folder, progress)
            _finish(scenario, job, folder)
        Checkpoint(folder).discard()
        finished = History(folder)
        finished.verify()
        if report:
            report_simulation(finished)
        return finished


def _whole(argument: str, value: int, most: int) -> int:
    if not (1 <= value <= most and value == int(value)):
        raise AnimatError(f"`{argument}=`: give a whole number from 1 to {most:,}, not {value:,}.")
    return int(value)


def _changed(scenario: Scenario, overrides: Overrides, seed: int | None) -> Scenario:
    """The scenario with its overrides, which may leave out any one species, even the focal one."""
    changes = [Layer("`overrides=`", nested(key, value)) for key, value in assignments(overrides)]
    species = merge_layers([Layer("", scenario.table()), *changes]).get("species", {})

    def still_learns(name: str) -> bool:
        table = species.get(name)
        return isinstance(table, dict) and bool(table.get("count")) and not FIXED & table.keys()

    focal = next(filter(still_learns, [scenario.focal, *scenario.learners]), scenario.focal)
    return load(scenario.replace(focal=focal, behaviours={}, measures={}), overrides, seed=seed)


def _policies(scenario: Scenario, policy: str | Mapping[str, str] | None) -> dict[str, str]:
    if not isinstance(policy, Mapping):
        return dict.fromkeys(scenario.learners, policy or "learned")
    for species in policy:
        require_known("`policy=`", "learning species", species, scenario.learners)
    return {species: policy.get(species, "learned") for species in scenario.learners}


def _record(
    simulation: Simulation, seed: int, steps: int, every: int, folder: Path, progress: Listener
) -> int:
    """Write the tables, going on from the checkpoint if there is one. Returns the last step."""

    def tell(done: int) -> None:
        progress(Update("simulating", done, steps))

    progress(Update("compiling", 0, steps))
    ecosystem, packed = simulation.ecosystem, pack(simulation)
    carry = begin(packed, world_seeds(seed, "simulation", 1))
    checkpoint = Checkpoint(folder)
    carry, marks = checkpoint.restore((carry, [Position(), Position()]))
    with (
        reopened(folder / history.POPULATION, marks[0]) as population,
        reopened(folder / history.FOOD, marks[1]) as food,
    ):
        # The first record is of the founders, before any step.
        stretch = min(every, steps - carry.state.tick.item()) if marks[0].size else 0
        while True:
            carry, counted = live(packed, carry, stretch, tell)
            state = jax.tree.map(np.asarray, carry.state._replace(smells={}))
            rows = records.species_rows(ecosystem, state, counted)
            population.add(rows)
            food.add(records.food_rows(ecosystem, state, counted))
            done = state.tick.item()
            stretch = min(every, steps - done)
            if not (stretch and any(row["count"] for row in rows)):
                tell(steps)
                return done
            if checkpoint.due:
                checkpoint.save((carry, [population.save(), food.save()]))
            tell(done)


def _finish(scenario: Scenario, job: dict[str, Any], folder: Path) -> None:
    ecosystem = scenario.ecosystem(living=True)
    files = [folder / name for name in history.tables(ecosystem.food)]
    summary = {
        "scenario": scenario.name,
        "focal": scenario.focal,
        "seed": scenario.seed,
        "plugins": plugin_hashes(scenario),
        "simulation": job,
        **history.summarise(ecosystem, history.series(files, job["last_step"], job["every"])),
    }
    results.finish(folder, summary, [results.SCENARIO, history.POPULATION, history.FOOD])
