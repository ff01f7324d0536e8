"""Standard output, and the exit codes."""

import os
import sys

import click

GATE_TRIPPED = 1
FAILED = 2


def print_result(text: str) -> None:
    click.echo(text.encode(errors="replace"), nl=False)


def wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
