"""Standard output, and the exit codes."""

import os
import sys
from typing import TYPE_CHECKING

import click

from faultcast.bot.report.render.escape import log_line

if TYPE_CHECKING:
    from faultcast.bot.report.schema import Report

GATE_TRIPPED = 1
FAILED = 2


def print_result(text: str) -> None:
    click.echo(text.encode(errors="replace"), nl=False)


def apply_gates(reports: list["Report"], limit: float | None, on_unnoticed: bool = False) -> None:
    for report in reports:
        problem = None if limit is None else report.gate_problem(limit)
        if problem := problem or (on_unnoticed and report.unnoticed_problem()) or None:
            click.echo(log_line(problem), err=True)
            sys.exit(GATE_TRIPPED)


def wants_colour() -> bool:
    return (
        sys.stdout.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )
