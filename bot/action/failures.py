"""Puts a failure into words."""

import logging

from bot.github.client import API_ERRORS, describe
from mining.errors import FaultcastError

logger = logging.getLogger(__name__)


def explain(error: Exception) -> str:
    """The cause and the remedy. An unexpected error's traceback goes to the log."""
    if isinstance(error, FaultcastError):
        return str(error)
    if isinstance(error, API_ERRORS):
        return f"{describe(error)} Check the job's permissions and run it again."
    logger.error("Unexpected failure", exc_info=error)
    return f"{type(error).__name__}: {error}. If this recurs, report it with the log."
