"""The commands that other programs start."""

import os
import sys
from pathlib import Path

import click

from faultcast.bot.cli.options import PATH


@click.command()
def action() -> None:
    """Run as a GitHub Action, from the GITHUB_* variables.

    Example: GITHUB_EVENT_NAME=pull_request GITHUB_EVENT_PATH=event.json faultcast action
    """
    from faultcast.bot.forges.github.main import run

    sys.exit(run(os.environ))


@click.command()
def gitlab() -> None:
    """Run in a GitLab pipeline, from the CI_* variables and GITLAB_TOKEN.

    Example: FAULTCAST_FAIL_ABOVE=0.5 faultcast gitlab
    """
    from faultcast.bot.forges.gitlab.main import run

    sys.exit(run(os.environ))


@click.command()
@click.argument("repo", type=PATH, default=".")
def mcp(repo: Path) -> None:
    """Serve coding agents over standard input and output, by the Model Context Protocol.

    Example: faultcast mcp path/to/clone
    """
    from faultcast.bot.agents.server import build_server

    build_server(repo.absolute()).run()


COMMANDS = (action, gitlab, mcp)
