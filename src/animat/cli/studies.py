"""Subcommands."""

from typer import Typer

commands = Typer()
