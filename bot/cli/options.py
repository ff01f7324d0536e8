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
