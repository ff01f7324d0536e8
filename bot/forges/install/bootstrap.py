"""Runs a module straight from the source: `python -I bootstrap.py MODULE [ARGUMENT]...`."""

import runpy
import sys
from pathlib import Path
from types import ModuleType

if __name__ == "__main__":
    package = sys.modules["faultcast"] = ModuleType("faultcast")
    package.__path__ = [str(Path(__file__).resolve().parents[3])]
    runpy.run_module(sys.argv.pop(1), run_name="__main__")
