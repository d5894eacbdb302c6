"""What every benchmark shares: a result is a ratio to a peer that was timed in the same run."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple


class Row(NamedTuple):
    path: str  # what was timed
    ours: float
    peer: str
    theirs: float
    unit: str

    def __str__(self) -> str:
        ours, theirs = (f"{x:,.0f}" if x >= 100 else f"{x:.3g}" for x in (self.ours, self.theirs))
        cells = [self.path, ours, self.peer, theirs, self.unit, f"{self.ours / self.theirs:.2f}×"]
        return f"| {' | '.join(cells)} |"


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few timings, after one untimed call that warms up and compiles."""
    job()
    timings = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        timings.append(time.perf_counter() - began)
    return min(timings)


def peer_rate(name: str) -> float:
    """Training steps a second, in a process of its own, where no other library has threads."""
    script = Path(__file__).with_name("peers.py")
    return float(subprocess.check_output([sys.executable, script, name]).split()[-1])


def show(rows: list[Row]) -> None:
    print("| Path | animat | Peer | Peer's figure | Unit | Ratio |\n|---|---|---|---|---|---|")
    print(*rows, sep="\n")
