"""The one error that users see."""


class FaultcastError(Exception):
    """Bad input or a failure. The message names the cause and the remedy."""
