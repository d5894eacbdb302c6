"""Studies and comparisons as text for a terminal."""

from collections.abc import Sequence

import pandas as pd

from animat.analysis.cells import Factors, label
from animat.analysis.verdicts import Verdict
from animat.views.wording import interval


def spanned(value: float | None, low: float | None, high: float | None) -> str:
    return interval({"value": value, "low": low, "high": high})


def lined_up(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


def study_text(summary: pd.DataFrame, factors: Factors, verdicts: Sequence[Verdict]) -> str:
    rows = [("scenario", "cell", "seeds", "mean lifetime: interquartile mean (95% interval)")]
    rows += [
        (
            row["scenario"],
            label(factors[row["cell"]]),
            str(row["seeds"]),
            spanned(row["iqm"], row["low"], row["high"]),
        )
        for row in summary[summary["measure"] == "mean_lifetime"].to_dict("records")
    ]
    claims = [("verdict", "learner", "source", "claim")]
    claims += [(each.outcome, each.learner, each.source, each.claim) for each in verdicts]
    return lined_up(rows) + (f"\n\n{lined_up(claims)}\n" if verdicts else "")
