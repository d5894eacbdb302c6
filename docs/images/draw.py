"""Draws the pictures of the README and the findings, from the shipped studies in a folder.

python docs/images/draw.py studies
"""

import sys
from pathlib import Path

import pandas as pd

import animat
from animat.views import style
from animat.views.spreads import Spread, draw_cells

HERE, STUDIES = Path(__file__).parent, Path(sys.argv[1])
SCENARIOS = ["e1", "e2", "e3", "e4", "e5", "e6"]


def results(study: str) -> pd.DataFrame:
    return pd.read_csv(STUDIES / study / "results.csv")


def lifetimes(study: str, factor: str) -> None:
    scenarios = results(study).query("scenario in @SCENARIOS").groupby("scenario")
    figure, every = style.panels(len(scenarios), columns=3, size=(3.4, 2.3))
    for axes, (scenario, runs) in zip(every, scenarios, strict=True):
        spreads = {
            cell: Spread(seeds["mean_lifetime"].to_numpy(), style.motivation_colour(motivation))
            for (cell, motivation), seeds in runs.groupby([factor, "motivation"], sort=False)
        }
        draw_cells(axes, spreads, "Mean lifetime (steps)")
        axes.set_title(scenario, loc="left", weight="bold")
        axes.locator_params(axis="x", nbins=3)
    figure.savefig(HERE / f"{study}.png", dpi=100)


lifetimes("thesis", "motivation")
lifetimes("satiation", "variant")

first = results("thesis").query("scenario == 'e4' and motivation == 'f2'")["run"].iloc[0]
migrant = animat.Run(STUDIES / "runs" / first)
animat.figures.depth(migrant).savefig(HERE / "depth.png", dpi=100)
(HERE / "e4.gif").unlink(missing_ok=True)
animat.watch(migrant, out=HERE / "e4.gif", steps=1000, speed=125, width=360)
