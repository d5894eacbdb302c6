"""Studies: many runs from one file, gathered into tables, verdicts and a report."""

from animat.experiments.studies.conducting import reproduce, study
from animat.experiments.studies.design import shipped_studies
from animat.experiments.studies.reporting import report_study
from animat.experiments.studies.results import STUDY, Study

__all__ = ["STUDY", "Study", "report_study", "reproduce", "shipped_studies", "study"]
