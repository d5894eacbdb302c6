"""`python benchmarks [NAME ...]` runs every benchmark in turn, each in a process of its own."""

import subprocess
import sys
from pathlib import Path

USUAL = ("training", "command", "adapters", "scale", "window")

for name in sys.argv[1:] or USUAL:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, Path(__file__).with_name(f"{name}.py")], check=True)
