"""python -m benchmarks.verify run|repeat|mutants|table. docs/benchmarks/verify.md has examples.

These commands check commits out, so give them a clone of their own with its dependencies installed.
"""

import click

from benchmarks.verify.mutants import mutants
from benchmarks.verify.repeating import repeat
from benchmarks.verify.running import run
from benchmarks.verify.tables import print_tables

if __name__ == "__main__":
    click.Group(commands=[run, repeat, mutants, print_tables])()
