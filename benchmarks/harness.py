"""What every benchmark shares: a result is a ratio to a peer that was timed in the same run."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

HERE = Path(__file__).resolve().parent
OLDER = "the older checkout"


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


class Bench(NamedTuple):
    """What the command line asked for."""

    older: Path | None
    thorough: bool
    tiny: bool

    def size(self, usual: int, tiny: int = 1) -> int:
        return tiny if self.tiny else usual

    def against_older(
        self, path: str, ours: float, unit: str, function: Callable[..., float], *arguments: Any
    ) -> Iterator[Row]:
        if self.older:
            yield Row(path, ours, OLDER, apart(function, *arguments, checkout=self.older), unit)


def environment(checkout: Path | None = None, cache: str | None = None) -> dict[str, str]:
    """For a process that uses the animat of `checkout`, and a `cache` of its own if given."""
    source = (checkout or HERE.parent) / "src"
    variables = os.environ | {"PYTHONPATH": os.pathsep.join(map(str, (source, HERE)))}
    variables.pop("PYTHONDONTWRITEBYTECODE", None)  # an installed package has its bytecode
    return variables | ({"XDG_CACHE_HOME": cache, "HOME": cache} if cache else {})


def apart(function: Callable[..., Any], *arguments: Any, **where: Any) -> Any:
    """The function's result from a process of its own, where no other library has threads."""
    call = f"{function.__name__}(*{arguments!r})"
    code = f"import json, {function.__module__} as m; print(json.dumps(m.{call}))"
    printed = subprocess.check_output([sys.executable, "-P", "-c", code], env=environment(**where))
    return json.loads(printed.splitlines()[-1])


remembered = cache(apart)
"""For a peer that several benchmarks stand beside."""


def seconds(job: Callable[[], object], repeats: int = 3) -> float:
    """The shortest of a few timings, after one untimed call that warms up and compiles."""
    job()
    timings = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        timings.append(time.perf_counter() - began)
    return min(timings)


def show(name: str, rows: Iterable[Row]) -> None:
    began = time.perf_counter()
    print(f"\n## {name}\n\n| Path | animat | Peer | Peer's figure | Unit | Ratio |\n{'|---' * 6}|")
    for row in rows:
        print(row, flush=True)
    print(f"\nThat took {time.perf_counter() - began:.0f} s.")
