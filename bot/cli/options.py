"""Options that several commands share."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])

PATH = click.Path(path_type=Path)


def together(*decorators: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for decorator in reversed(decorators):
            command = decorator(command)
        return command

    return decorate


def format_option(*choices: str) -> Callable[[Command], Command]:
    return click.option(
        "--format", "output_format", type=click.Choice(choices), default="text", show_default=True
    )


model_option = click.option(
    "--model", type=PATH, metavar="DIR", help="[default: the last trained, else the built-in]"
)
change_options = together(
    click.option(
        "--base", metavar="REV", help="What the change merges into.  [default: the work branch]"
    ),
    click.option(
        "--head",
        metavar="REV",
        help="The change's tip.  [default: the branch as it stands on disk]",
    ),
    click.option("--staged", is_flag=True, help="Take the index in place of the working tree."),
)
fail_above_option = click.option(
    "--fail-above", type=click.FloatRange(0, 1), metavar="P", help="Exit 1 above this risk."
)
coverage_options = together(
    click.option(
        "--coverage",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="An LCOV, Cobertura, JaCoCo or Go report, to mark the edits that no test runs.",
    ),
    click.option("--fail-on-unnoticed", is_flag=True, help="Exit 1 if no test notices some edit."),
)
label_options = together(
    click.option(
        "--issues",
        type=PATH,
        metavar="FILE",
        help="A tracker export of bug reports. For several repositories, a folder of them.",
    ),
    click.option(
        "--fixes",
        type=PATH,
        metavar="FILE",
        help="Ids of fixes; !id vetoes one. For several repositories, a folder of such lists.",
    ),
)
