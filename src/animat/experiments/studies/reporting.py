"""A study's tables and report, which are made from its stored runs alone."""

import os
from pathlib import Path

from animat.experiments import storage
from animat.experiments.studies.results import Study


def report_study(folder: str | os.PathLike[str]) -> Path:
    """Write a study's tables and report again, from the runs that are finished."""
    study = Study(folder)
    storage.write_table(study.folder / "results.csv", study.results)
    storage.write_table(study.folder / "summary.csv", study.summary)
    storage.write_table(study.folder / "comparisons.csv", study.comparisons)
    if study.verdicts:
        storage.write_table(study.folder / "verdicts.csv", study.verdict_table)
    return study.report
