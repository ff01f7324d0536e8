"""The commands that other programs start."""

import os
import sys

import click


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


COMMANDS = (action, gitlab)
