"""Makes an editable install import from the scratch copy, and not from the user's working tree.

The test command's Python loads this file at its start, under the name `sitecustomize`. That Python
may be old, and has no Faultcast installed.
"""

from __future__ import annotations

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder
from importlib.util import module_from_spec, spec_from_file_location


def _moved(path: str) -> str:
    original, copy = os.environ.get("FAULTCAST_ORIGINAL"), os.environ.get("FAULTCAST_COPY")
    real = os.path.realpath(path)
    if not (original and copy and path.startswith("/") and f"{real}/".startswith(f"{original}/")):
        return path
    return path if f"{real}/".startswith(f"{copy}/") else copy + real[len(original) :]


class _MovedFinder:
    """Some installers add an import hook in place of a folder. This corrects what it finds."""

    def __init__(self, finder: object) -> None:
        self._finder = finder

    def __getattr__(self, name: str) -> object:
        return getattr(self._finder, name)

    def find_spec(self, name: str, *arguments: object, **options: object) -> ModuleSpec | None:
        spec: ModuleSpec | None = self._finder.find_spec(name, *arguments, **options)  # type: ignore[attr-defined]
        if spec and spec.origin and _moved(spec.origin) != spec.origin:
            return spec_from_file_location(name, _moved(spec.origin))
        return spec


def _start() -> None:
    sys.path[:] = map(_moved, sys.path)
    for place, finder in enumerate(sys.meta_path):
        if "editable" in finder.__module__:
            sys.meta_path[place] = _MovedFinder(finder)
    # This file hides the `sitecustomize` that the user or the system may have, so it runs that.
    others = [folder for folder in sys.path if not __file__.startswith(f"{folder}/sitecustomize")]
    if hidden := PathFinder.find_spec(__name__, others):
        module = module_from_spec(hidden)
        hidden.loader.exec_module(module)  # type: ignore[union-attr]


if __name__ == "sitecustomize":
    _start()
