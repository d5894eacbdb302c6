"""`run` and `evaluate`: the jobs that fill a folder with results."""

import hashlib
import os
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeGuard
from uuid import uuid4

from animat import storage
from animat.brains.external import External
from animat.errors import AnimatError
from animat.evaluation.controller import Controller
from animat.evaluation.protocol import Evaluation, check_policy
from animat.learning import Learner
from animat.progress import Listener, ignore
from animat.runs.outputs import Record, check_record, complete, write_evaluation
from animat.runs.training import train
from animat.scenario import Overrides, Scenario, Source, load
from animat.scenario.model import POLICIES
from animat.simulation.packing import unload_if_many
from animat.storage import folders, results
from animat.storage.checkpoints import Checkpoint
from animat.storage.identity import fingerprint, plugin_hashes
from animat.storage.results import Run

RUNS = Path("runs")


def run(
    scenario: Source,
    overrides: Overrides = (),
    *,
    motivation: str | None = None,
    learner: str | None = None,
    steps: int | None = None,
    seed: int | None = None,
    lives: int | None = None,
    start_from: Run | str | os.PathLike[str] | None = None,
    record: Record = False,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    progress: Listener = ignore,
) -> Run:
    """Train, evaluate, and write the run's folder. Called again, it resumes or just opens it.

    A run's folder in place of a scenario stands for the scenario in it, and is gone on with.
    With `start_from`, training begins with the brains of that run.
    """
    check_record(record)
    unload_if_many()
    given = _folder_of(scenario)
    source = given / results.SCENARIO if given else scenario
    parent = None if start_from is None else Run(start_from)
    if parent and load(source).learner == Learner():  # it says nothing, so the parent's goes on
        source = _with_learner_of(parent, source)
    scenario = load(
        source,
        overrides,
        motivation=motivation,
        learner=learner,
        steps=steps,
        seed=seed,
        lives=lives,
    )
    start = storage.to_bytes(parent.weights_for(scenario)) if parent else _start_of(given)
    inherited = {"start": hashlib.sha256(start).hexdigest()} if start else {}
    identity, heading = fingerprint(scenario, **inherited), _heading(scenario) | inherited
    if out:
        folder = Path(out)
    elif given and not parent and scenario == load(source):
        if not _may_hold_run(given):
            raise AnimatError(f"{given} is not a run. To train its scenario, give {source}.")
        folder = given
    else:
        words = [scenario.name, heading["motivation"], f"seed{scenario.seed}"]
        folder = folders.usual_folder(RUNS, words, identity)
    known_by = scenario if _may_hold_run(folder) else None
    with folders.claim(folder, identity, known_by, any_code=folder == given and not parent):
        if not (folder / results.SUMMARY).exists():
            _train_into(folder, scenario, start, heading, progress)
        Checkpoint(folder).discard()
        finished = Run(folder)
        return complete(finished.evaluation, finished, record, report, progress)


def _train_into(
    folder: Path,
    scenario: Scenario,
    start: bytes | None,
    heading: dict[str, Any],
    progress: Listener,
) -> None:
    storage.write(folder / results.SCENARIO, scenario.to_toml())
    files, weights = [results.SCENARIO, results.WEIGHTS, results.TRAINING], scenario.untrained()
    if start:
        storage.write(folder / results.START, start)
        files, weights = [*files, results.START], storage.from_bytes(start, weights)
    trained = train(scenario, progress, Checkpoint(folder), weights)
    storage.write(folder / results.WEIGHTS, storage.to_bytes(trained.weights))
    storage.write_table(folder / results.TRAINING, trained.log)
    evaluation = Evaluation.after_training(scenario, trained.weights)
    summary = heading | {"train": trained.summary, "evaluation": _manner(evaluation)}
    write_evaluation(evaluation, folder, summary, files, progress, trained)


def evaluate(
    subject: Run | Source,
    overrides: Overrides = (),
    *,
    policy: str | Run | os.PathLike[str] | Callable[[Any], Any] | External | None = None,
    lives: int | None = None,
    seed: int | None = None,
    lifelong: bool = False,
    without: Sequence[str] = (),
    record: Record = False,
    out: str | os.PathLike[str] | None = None,
    report: bool = True,
    progress: Listener = ignore,
) -> Run:
    """Test a trained run again, perhaps in a changed world, or test any policy in a scenario."""
    check_record(record)
    unload_if_many()
    trained = trained_run(subject)
    source = trained.scenario if trained else subject
    if _names_run(policy):
        trained, policy = Run(policy), None
        source = _with_learner_of(trained, source)
    scenario = load(source, overrides, seed=seed, lives=lives)
    blanked = (without,) if isinstance(without, str) else tuple(without)
    evaluation = Evaluation(scenario, None, _steering(policy), scenario.seed, blanked, lifelong)
    _check(evaluation, trained)

    heading = _evaluation_heading(evaluation, trained)
    folder, identity = _place(evaluation, heading["evaluation"], trained, out)
    steering = evaluation.policy
    errors = steering.own_errors() if isinstance(steering, External) else nullcontext()
    with folders.claim(folder, identity), errors:
        # Only now, since loading weights starts JAX, for which no refusal should wait.
        if trained or lifelong:
            weights = trained.weights_for(scenario) if trained else scenario.untrained()
            home = trained.evaluation if trained and lifelong else None
            evaluation = replace(evaluation, weights=weights, home=home)
        if not (folder / results.SUMMARY).exists():
            storage.write(folder / results.SCENARIO, scenario.to_toml())
            write_evaluation(evaluation, folder, heading, [results.SCENARIO], progress)
        return complete(evaluation, Run(folder), record, report, progress)


def _check(evaluation: Evaluation, trained: Run | None) -> None:
    if trained:
        trained.require_fit(evaluation.scenario)
    check_policy(evaluation.policy, has_brain=bool(trained) or evaluation.lifelong)
    if evaluation.lifelong and evaluation.policy != "learned":
        raise AnimatError("`lifelong=True` needs a brain. Leave out `policy=`.")
    evaluation.scenario.layout().mask(evaluation.without)


def _place(
    evaluation: Evaluation,
    manner: dict[str, Any],
    trained: Run | None,
    out: str | os.PathLike[str] | None,
) -> tuple[Path, str]:
    """The folder of an evaluation, and its fingerprint."""
    scenario = evaluation.scenario
    brain = trained.summary["files"][results.WEIGHTS] if trained else None
    if not isinstance(evaluation.policy, str):
        brain = uuid4().hex  # there is no telling whether two functions are the same
    identity = fingerprint(scenario, brain=brain, **manner)
    if out:
        return Path(out), identity
    if trained:
        return folders.usual_folder(trained.folder, ["evaluation"], identity), identity
    words = [scenario.name, manner["policy"], f"seed{scenario.seed}"]
    return folders.usual_folder(RUNS, words, identity), identity


def trained_run(subject: Run | Source) -> Run | None:
    """The run that `subject` is the folder of, or None if it is a scenario."""
    folder = _folder_of(subject)
    return Run(folder) if folder else None


def _folder_of(subject: object) -> Path | None:
    if isinstance(subject, str | os.PathLike) and (Path(subject) / folders.IDENTITY).exists():
        return Path(subject)
    return None


def _names_run(policy: object) -> TypeGuard[str | os.PathLike[str]]:
    if isinstance(policy, str):
        return policy not in POLICIES and Path(policy).is_dir()
    return isinstance(policy, os.PathLike)


def _with_learner_of(trained: Run, source: Source) -> Scenario:
    return load(source).replace(learner=trained.scenario.learner)


def _start_of(folder: Path | None) -> bytes | None:
    """The weights that a run began with, if they were another run's."""
    path = folder and folder / results.START
    return path.read_bytes() if path and path.exists() else None


def _may_hold_run(folder: Path) -> bool:
    """False if its files are those of an evaluation or a simulation."""
    finished, trained = ((folder / name).exists() for name in (results.SUMMARY, results.WEIGHTS))
    return (trained or not finished) and not (folder / "population.csv").exists()


def _steering(policy: Any) -> str | External:
    if policy is None or isinstance(policy, str | External):
        return policy or "learned"
    if isinstance(policy, Controller):  # it has one memory, and many lives run at once
        raise AnimatError("`policy=`: give the run itself, and not its `agent()`.")
    if not callable(policy):
        raise AnimatError(
            f"`policy=`: give {', '.join(POLICIES[1:])}, a run or a function, not {policy!r:.60}."
        )
    return External(policy)


def _heading(scenario: Scenario) -> dict[str, Any]:
    return {
        "scenario": scenario.name,
        "focal": scenario.focal,
        "motivation": scenario.species[scenario.focal].motivation,
        "learner": scenario.learner.preset,
        "algorithm": scenario.learner.algorithm.name,
        "seed": scenario.seed,
        "time_limit": scenario.world.time_limit,
        "plugins": plugin_hashes(scenario),
    }


def _evaluation_heading(evaluation: Evaluation, trained: Run | None) -> dict[str, Any]:
    """A trained brain keeps the names of what it was trained on."""
    scenario, manner = evaluation.scenario, _manner(evaluation)
    heading = _heading(scenario) | {"brain": None}
    if trained and evaluation.policy == "learned":
        taught = _heading(trained.scenario.replace(focal=scenario.focal))
        if taught["motivation"] != heading["motivation"]:
            manner["motivation"] = heading["motivation"]
        heading |= {key: taught[key] for key in ("motivation", "learner", "algorithm")}
        heading["brain"] = trained.brain
    return heading | {"evaluation": manner}


def _manner(evaluation: Evaluation) -> dict[str, Any]:
    return {
        "policy": evaluation.policy if isinstance(evaluation.policy, str) else "function",
        "lifelong": evaluation.lifelong,
        "without": list(evaluation.without),
    }
