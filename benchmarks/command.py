"""The command as a whole process: how soon it answers, and how its cost grows. Not on Windows."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from harness import Row, peer_rate, seconds, show

STUDY = 'scenarios = ["e1"]\nset = { steps = 50_000, lives = 48 }\n'


class Cost(NamedTuple):
    seconds: float
    gigabytes: float  # of the largest process


def cost(folder: str, line: str) -> Cost:
    """Of `animat LINE`, with the compiled programs that `folder` holds so far."""
    environment = os.environ | {"JAX_COMPILATION_CACHE_DIR": f"{folder}/cache"}
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    began = time.perf_counter()
    command = [sys.executable, "-m", "animat", *line.split()]
    process = subprocess.Popen(command, cwd=folder, env=environment, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise RuntimeError(f"animat {line} failed")
    unit = 1 if sys.platform == "darwin" else 1024
    return Cost(time.perf_counter() - began, usage.ru_maxrss * unit / 1e9)


def tenfold(what: str, usual: Cost, more: Cost) -> list[Row]:
    path = f"Ten times the {what}"
    return [
        Row(path, more.seconds, "the usual", usual.seconds, "s"),
        Row(path, more.gigabytes, "the usual", usual.gigabytes, "GB"),
    ]


def measure() -> list[Row]:
    sbx = 1e6 / peer_rate("sbx")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.toml").write_text(STUDY, encoding="utf-8")
        answer = seconds(lambda: cost(folder, "--help"))
        python = seconds(lambda: subprocess.run([sys.executable, "-c", "import typer"], check=True))
        cold, warm = cost(folder, "run e4"), cost(folder, "run e4 --seed 1")
        steps, lives = (cost(folder, f"run e4 {n}") for n in ("--steps 10000000", "--lives 3000"))
        _, few, many = (
            cost(folder, f"study study.toml --seeds {seeds} --out {index}")
            for index, seeds in enumerate((2, 4, 40))
        )
    return [
        Row("`animat --help`", answer, "importing Typer", python, "s"),
        Row("`animat run e4`, cold cache", cold.seconds, "SBX, 1M steps", sbx, "s"),
        Row("`animat run e4`, warm cache", warm.seconds, "SBX, 1M steps", sbx, "s"),
        *tenfold("steps", warm, steps),
        *tenfold("lives", warm, lives),
        *tenfold("runs of a study", few, many),
    ]


if __name__ == "__main__":
    show(measure())
