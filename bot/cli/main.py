"""The `faultcast` command. Each command imports what it needs, so that all of them start fast."""

import atexit
import logging
import os
import sys
import warnings

import click

from faultcast.bot.batch.libraries import library_settings
from faultcast.bot.cli import forecasting, learning, scoring, serving, verifying
from faultcast.bot.cli.output import FAILED
from faultcast.bot.messages.errors import describe
from faultcast.bot.messages.logs import LOGGER, WarnOnce
from faultcast.mining.support.environment import collect_garbage_rarely, lent_environment

_WITHOUT_LARGE_MATRICES = ("score", "hook", "suspects", "mine", "forecast", "explain")


@click.group(context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="faultcast")
@click.pass_context
def cli(context: click.Context) -> None:
    """Tell reviewers what to check in a change, and which files to read first.

    Example: faultcast score --base main
    """
    if context.invoked_subcommand != "verify":  # The test command must get the user's variables.
        context.with_resource(library_settings())
    if context.invoked_subcommand in _WITHOUT_LARGE_MATRICES:
        # The threads of numpy's algebra library spin as they start, and rule out forking.
        context.with_resource(lent_environment(OPENBLAS_NUM_THREADS="1"))


for module in (scoring, verifying, forecasting, learning, serving):
    for command in module.COMMANDS:
        cli.add_command(command)


def main() -> None:
    collect_garbage_rarely()
    handler = logging.StreamHandler()
    handler.addFilter(WarnOnce())
    logging.basicConfig(format="%(message)s", handlers=[handler])
    LOGGER.setLevel(logging.INFO)
    warnings.filterwarnings("ignore", "A worker stopped")  # joblib replaces it, and loses nothing
    try:
        cli.main(prog_name="faultcast", standalone_mode=False)
    except click.ClickException as error:
        error.show()
        sys.exit(FAILED)
    except click.Abort:
        _fail("Interrupted.")
    except Exception as error:
        if os.environ.get("FAULTCAST_DEBUG"):
            raise
        _fail(describe(error))


def run() -> None:
    """The program. After a success it spares Python's slow freeing of every module and object."""
    succeeded = False

    @atexit.register  # The handlers that libraries add later run before this one.
    def leave() -> None:
        if succeeded:
            sys.stdout.flush()
            sys.stderr.flush()
            os._exit(0)

    main()
    succeeded = True


def _fail(message: str) -> None:
    click.echo(f"Error: {message}", err=True)
    sys.exit(FAILED)
