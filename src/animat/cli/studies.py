"""`study`, `reproduce` and `compare`."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option, Typer

import animat
from animat.cli import options
from animat.cli.display import print_json, progress_bars
from animat.progress import Listener, Update

if TYPE_CHECKING:
    from animat.studies import Study

SOME_RUNS_FAILED = 1

Seeds = Annotated[int | None, Option(help="How many seeds to run, counting from 0.")]
Only = Annotated[list[str] | None, Option(metavar="SCENARIO", help="Leave out the others.")]
Quick = Annotated[bool, Option("--quick", help="A short trial: one seed, little training.")]
Out = Annotated[
    Path | None,
    Option(help="Holds a folder for each study, and the runs they share. Default: studies."),
]
Workers = Annotated[int | None, Option(help="Runs at a time. Default: one for each core.")]
Scheduler = Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")]

commands = Typer()


@commands.command()
def study(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="A TOML file, or classics, laboratory, lifelong, rankings, satiation, "
            "migration, side-claims, choices or thesis-learner.",
        ),
    ],
    seeds: Seeds = None,
    only: Only = None,
    quick: Quick = False,
    learner: options.Learner = None,
    steps: options.Steps = None,
    lives: options.Lives = None,
    overrides: options.Set = None,
    plugin: options.Plugin = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: options.Json = False,
) -> None:
    """Compare scenarios, motivations and settings over seeds. Finished runs are kept."""
    with _progress() as progress:
        finished = animat.study(
            file,
            overrides or (),
            learner=learner,
            steps=steps,
            lives=lives,
            seeds=seeds,
            only=only or (),
            quick=quick,
            out=out,
            workers=workers,
            scheduler=scheduler,
            progress=progress,
        )
    _print_study(finished, as_json)


@commands.command()
def reproduce(
    seeds: Seeds = None,
    only: Only = None,
    quick: Quick = False,
    learner: options.Learner = None,
    steps: options.Steps = None,
    lives: options.Lives = None,
    overrides: options.Set = None,
    workers: Workers = None,
    scheduler: Scheduler = None,
    out: Out = None,
    as_json: options.Json = False,
) -> None:
    """Run the thesis's experiments, and judge each of its claims."""
    study(
        "thesis",
        seeds=seeds,
        only=only,
        quick=quick,
        learner=learner,
        steps=steps,
        lives=lives,
        overrides=overrides,
        workers=workers,
        scheduler=scheduler,
        out=out,
        as_json=as_json,
    )


@commands.command()
def compare(
    groups: Annotated[
        list[str],
        Argument(
            metavar="A B ...",
            help="Each a run, a folder of runs, a quoted pattern such as 'runs/e4-f2-*', or a CSV.",
        ),
    ],
    by: Annotated[
        str | None, Option(metavar="COLUMN", help="Split a table into groups by this column.")
    ] = None,
    species: Annotated[str | None, Option(help="Default: a run's focal species.")] = None,
    limit: Annotated[
        float | None, Option(help="The age up to which means count. Default: one all reach.")
    ] = None,
    lifetime: Annotated[str, Option(metavar="COLUMN", help="A table's lifetimes.")] = "lifetime",
    died: Annotated[
        str | None, Option(metavar="COLUMN", help="1 for a death, 0 for a life cut short.")
    ] = None,
    censored: Annotated[
        str | None,
        Option(metavar="COLUMN", help="1 for a life cut short. With --died, both count lives."),
    ] = None,
    count: Annotated[
        str | None, Option(metavar="COLUMN", help="How many lives each row stands for.")
    ] = None,
    all_died: Annotated[bool, Option("--all-died", help="No life was cut short.")] = False,
    out: Annotated[Path | None, Option(help="Also write this HTML file, with the curves.")] = None,
    as_json: options.Json = False,
) -> None:
    """Survival statistics of runs, groups of seeds, or any tables of lifetimes."""
    from animat.comparisons import wording

    comparison = animat.compare(
        *groups,
        by=by,
        species=species,
        limit=limit,
        lifetime=lifetime,
        died=died,
        censored=censored,
        count=count,
        all_died=all_died,
        out=out,
    )
    if as_json:
        print_json(comparison.to_json())
        return
    print(*wording.headline(comparison), *comparison.notes, sep="\n", end="\n\n")
    print(_lined_up(wording.group_rows(comparison)), end="\n\n")
    print(_lined_up(wording.pair_rows(comparison)), end="\n\n")
    print(*wording.notes(comparison), sep="\n")


@contextmanager
def _progress() -> Iterator[Listener]:
    """Bars on a terminal, and lines in a log, where a bar would show nothing for hours."""

    def log(update: Update) -> None:
        print(f"{update.stage} {update.done}/{update.total}", file=sys.stderr, flush=True)

    with progress_bars() as bars:
        yield bars if sys.stderr.isatty() else log


def _lined_up(rows: Sequence[Mapping[Any, object]]) -> str:
    heads = list(dict.fromkeys(head for row in rows for head in row))
    lines = [heads, *([str(row.get(head, "")) for head in heads] for row in rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines)


def _print_study(finished: "Study", as_json: bool) -> None:
    from animat.studies.report import sections_of, tally

    if as_json:
        print_json(finished.to_json())
    else:
        for section in sections_of(finished):
            gap = "\n  " if finished.record["by_variant"] else " "
            found = gap.join([f"{section.title}:", *section.sentences()])
            print(found, *section.cautions(), sep="\n")
            print(_lined_up([*section.rows(brief=True)]), end="\n\n")
        if finished.verdicts:
            claims = finished.conclusions.fillna("")
            verdicts = claims.columns.drop(["source", "claim"])
            rows = claims[[*verdicts, "source", "claim"]].to_dict("records")
            print(_lined_up(rows), tally(finished), sep="\n", end="\n\n")
        print(f"results: {finished.folder / 'results.csv'}\nreport: {finished.report}")
    for name, problem in finished.failures.items():
        print(f"failed: {name}: {options.with_flags(problem)}", file=sys.stderr)
    if finished.failures:
        raise Exit(SOME_RUNS_FAILED)
