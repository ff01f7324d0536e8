"""Puts any failure into words."""

from collections.abc import Iterator
from concurrent.futures import BrokenExecutor
from contextlib import contextmanager

from faultcast.mining.support.errors import FaultcastError

_EXTRAS = dict.fromkeys(
    (
        *("torch", "transformers", "tokenizers", "onnx", "safetensors"),
        *("sklearn", "scipy", "lightgbm", "matplotlib", "pydriller"),
    ),
    "train",
) | {"distributed": "cluster", "mcp": "mcp"}


def describe(error: Exception) -> str:
    """One message that names the cause and the remedy, with any secret in it masked."""
    from faultcast.syntax.languages.secrets import masked

    return masked(_cause(error))


def _cause(error: Exception) -> str:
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
    return (
        f"Faultcast has a fault: {error!r}. Report it, with the log that FAULTCAST_DEBUG=1 gives."
    )


@contextmanager
def as_faultcast_error() -> Iterator[None]:
    """Failures that the user can mend become the one error. Our own faults keep their type."""
    try:
        yield
    except (ModuleNotFoundError, BrokenExecutor, OSError) as error:
        raise FaultcastError(describe(error)) from error
