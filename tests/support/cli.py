"""Runs the command line in this process."""

import sys
from typing import NamedTuple

import pytest

from faultcast.bot.cli.main import main


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def faultcast(monkeypatch, capsys):
    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["faultcast", *map(str, arguments)])
        try:
            main()
            code = 0
        except SystemExit as stop:
            code = stop.code
        return Outcome(code, *capsys.readouterr())

    return run
