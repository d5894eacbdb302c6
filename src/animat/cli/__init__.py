"""The `animat` command. Each subcommand is a thin call to a public function.

Subcommands import what they need when they run, so that `--help` answers at once.
"""

import atexit
import gc
import io
import os
import sys

import typer

from animat.cli import hauls, populations, runs, scenarios, studies, viewing
from animat.cli.options import with_flags
from animat.errors import AnimatError

USER_ERROR = 2
INTERRUPTED = 130
OBJECTS_BETWEEN_COLLECTIONS = 200_000

app = typer.Typer(
    help="Artificial animals that learn from their own happiness. Try: animat run e4",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for group in (runs, hauls, scenarios, studies, viewing, populations):
    app.add_typer(group.commands)


def main() -> None:
    # Imports and tracing make a million objects that last. Searching them for garbage, again and
    # again and once more on the way out, would take a second.
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # as stderr does, for a name like Δ
    try:
        app()
    except AnimatError as error:
        print(f"error: {with_flags(str(error))}", file=sys.stderr)
        sys.exit(USER_ERROR)
    except SystemExit as ending:
        if ending.code != INTERRUPTED:
            raise
        # All is cleaned up by now. XLA may still be compiling, and crashes if Python winds down.
        sys.stdout.flush()
        sys.stderr.flush()
        os._exit(INTERRUPTED)
