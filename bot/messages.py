"""What the command says on standard error."""

import logging
from concurrent.futures import BrokenExecutor

from mining.errors import FaultcastError

PACKAGES = ("bot", "models", "mining")  # whose messages the user sees

_EXTRAS = dict.fromkeys(
    ("torch", "transformers", "sklearn", "scipy", "onnx", "safetensors", "matplotlib"), "train"
) | {"distributed": "cluster"}


class WarnOnce(logging.Filter):
    """A command may go over one history several times."""

    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def filter(self, record: logging.LogRecord) -> bool:
        if record.levelno != logging.WARNING:
            return True
        is_new = record.getMessage() not in self._said
        self._said.add(record.getMessage())
        return is_new


def describe(error: Exception) -> str:
    """One message that names the cause and the remedy."""
    if isinstance(error, FaultcastError):
        return str(error)
    if isinstance(error, ModuleNotFoundError) and (extra := _EXTRAS.get(error.name or "")):
        return (
            f"This needs the `{extra}` extra ({error.name} is missing). In Faultcast's folder, "
            f"run `pip install '.[{extra}]'`."
        )
    if isinstance(error, BrokenExecutor):
        return (
            "A worker process was killed, most likely for lack of memory. Give it more, or use "
            "fewer workers with LOKY_MAX_CPU_COUNT."
        )
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return f"{place}{error.strerror or error}. Check the path, its rights and the free space."
    return f"Faultcast has a fault: {error!r}. Run again with FAULTCAST_DEBUG=1 and report that."
