"""Runs real formatters over real files, and scores each result as a change:
python -m benchmarks.formatters CLONE...

It needs ruff, prettier, gofmt, clang-format and rustfmt on the PATH. Most real code is formatted
already, so each tool gets settings that few projects use, and gofmt gets code without its layout.
"""

import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.markdown import table
from benchmarks.real_files import RealFile, clones_argument, real_files
from faultcast.mining.git.process import run_git
from faultcast.models.ranker.model import RISK_WITHOUT_CODE_CHANGE
from faultcast.syntax.languages.registry import language_of

_MAX_BYTES = 40_000
_FILES_IN_A_CHANGE = 20
_PRETTIER = "prettier --write --print-width 60 --single-quote --no-semi --arrow-parens avoid"
_CLANG_FORMAT = "clang-format -i '--style={BasedOnStyle: Mozilla, ColumnLimit: 70}'"
_FORMATTERS = {
    "Python": """ruff format --isolated --line-length 60 --config "format.quote-style='single'\"""",
    "JavaScript": _PRETTIER,
    "TypeScript": _PRETTIER,
    "Go": "gofmt -w",
    "C": _CLANG_FORMAT,
    "C++": _CLANG_FORMAT,
    "Java": _CLANG_FORMAT,
    "Rust": "rustfmt --edition 2021 --config max_width=70,skip_children=true",
}
_COLUMNS = ("Files reformatted", "Taken for code", "With a check", "Checks")


def _unformatted(file: RealFile) -> bytes:
    """gofmt has no settings, so it is given Go with other indentation, spaces and parentheses."""
    if not file.path.endswith(".go") or b"`" in file.text:
        return file.text
    text = re.sub(rb"(?m)^(\t*if )(\w+ [!=]= \w+) \{$", rb"\1(\2) {", file.text)
    text = re.sub(rb"(?m)^(\t+[\w, ]+) := ", rb"\1:=", text)
    return re.sub(rb"(?m)^\t+", lambda tabs: b"  " * len(tabs[0]), text)


def _commit(folder: Path) -> None:
    run_git(folder, "add", "-A")
    identity = ("-c", "user.name=dev", "-c", "user.email=dev@example.com")
    run_git(folder, *identity, "commit", "-qm", "Format", "--allow-empty")


def _score(language: str, files: list[RealFile], program: str, show: bool) -> Counter[str]:
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name, "repo")).mkdir()
        run_git(folder, "init", "-q", "-b", "main")
        paths = {f"src/{file.path}": file for file in files}
        for path, file in paths.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_bytes(_unformatted(file))
        _commit(folder)
        command = shlex.split(_FORMATTERS[language])
        subprocess.run([*command, *paths], cwd=folder, capture_output=True)
        _commit(folder)
        score = [program, "score", name + "/repo", "--base", "HEAD^", "--head", "HEAD"]
        cache = os.environ | {"FAULTCAST_CACHE": f"{name}/cache"}
        report = json.loads(subprocess.check_output([*score, "--format", "json"], env=cache))
    checks = report["checks"] + report.get("other_checks", [])
    as_code = [file["path"] for file in report["files"] if file["risk"] > RISK_WITHOUT_CODE_CHANGE]
    for line in [*as_code, *map(json.dumps, checks)] if show else ():
        click.echo(line, err=True)
    counts = (
        len(report["files"]),
        len(as_code),
        len({check["path"] for check in checks}),
        len(checks),
    )
    return Counter(dict(zip(_COLUMNS, counts, strict=True)))


def _batches(files: list[RealFile]) -> Iterator[list[RealFile]]:
    return (files[at : at + _FILES_IN_A_CHANGE] for at in range(0, len(files), _FILES_IN_A_CHANGE))


@click.command()
@clones_argument
@click.option("--files", default=60, help="From each clone.")
@click.option("--program", default="faultcast", help="The command to measure.")
@click.option("--show", is_flag=True, help="Print the files that count as code, and the checks.")
def main(clones: tuple[Path, ...], files: int, program: str, show: bool) -> None:
    by_language: defaultdict[str, list[RealFile]] = defaultdict(list)
    for file in real_files(clones, files, _MAX_BYTES):
        by_language[language_of(file.path).name].append(file)
    rows = []
    for language in sorted(by_language.keys() & _FORMATTERS.keys()):
        batches = _batches(by_language[language])
        counts = sum((_score(language, batch, program, show) for batch in batches), Counter[str]())
        tool = _FORMATTERS[language].split()[0]
        rows.append([language, tool, *(counts[column] for column in _COLUMNS)])
    click.echo(table("Formatters", ["Language", "Formatter", *_COLUMNS], rows))


if __name__ == "__main__":
    main()
