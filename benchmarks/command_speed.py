"""How long each way to call Faultcast takes: python -m benchmarks.command_speed --help."""

import asyncio
import os
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import click
from mcp import Client, StdioServerParameters

from benchmarks.score_speed import edited_files, git_lines, undo_files
from benchmarks.timing import (
    FOLDER,
    Timing,
    print_header,
    print_row,
    scratch_clone,
    time_faultcast,
    time_process,
)
from faultcast.mining.git.repository import open_repository
from faultcast.mining.lines.edits import source_file
from faultcast.syntax.structure.functions import function_at

EARLIER = "HEAD~50"
_READ_DIFFS = """
import sys, git, pydriller
for commit in pydriller.Repository(sys.argv[1]).traverse_commits():
    try:
        [file.diff_parsed for file in commit.modified_files]
    except git.GitCommandError:  # the clone lacks a large file
        pass
"""

_repos = click.argument("repos", type=FOLDER, nargs=-1, required=True)


@click.group()
def main() -> None:
    """Each command prints one Markdown table."""


@main.command()
@_repos
def each(repos: tuple[Path, ...]) -> None:
    """`score --each` on a whole history, beside the time that PyDriller takes to read its diffs."""
    print_header(
        "Repository",
        "Changes",
        "`--each` (s)",
        "MB",
        "MB for a quarter",
        "PyDriller (s)",
        "Times as long",
    )
    for repo in repos:
        with scratch_clone(repo, "--bare") as clone:
            line = git_lines(clone, "rev-list", "--first-parent", "HEAD")
            quarter, whole = (
                time_faultcast("score", clone, "--each", "--base", base, "--format", "json")
                for base in (line[len(line) // 4], line[-1])
            )
            theirs = time_process([sys.executable, "-c", _READ_DIFFS, clone]).seconds
        ours = f"{whole.seconds:.0f}", f"{whole.megabytes:.0f}", f"{quarter.megabytes:.0f}"
        print_row(
            repo.name, f"{len(line):,}", *ours, f"{theirs:.1f}", f"{whole.seconds / theirs:.1f}"
        )


@main.command()
@_repos
def interfaces(repos: tuple[Path, ...]) -> None:
    """Each command with an empty cache, and then again."""
    print_header("Repository", "Call", "First (s)", "Again (s)", "MB")
    for repo in repos:
        with scratch_clone(repo) as clone:
            for name, (first, again) in _calls(clone):
                memory = f"{first.megabytes:.0f}" if first.megabytes else ""
                print_row(repo.name, name, f"{first.seconds:.1f}", f"{again.seconds:.1f}", memory)


def _calls(clone: Path) -> Iterator[tuple[str, list[Timing]]]:
    def twice(*arguments: object) -> list[Timing]:
        with tempfile.TemporaryDirectory() as cache:
            command = [sys.executable, *arguments]
            return [time_process(command, clone, FAULTCAST_CACHE=cache) for _ in range(2)]

    program = ("-I", "-m", "faultcast")
    yield "`forecast`", twice(*program, "forecast")
    yield "`explain` of a function", twice(*program, "explain", _edited_function(clone))
    yield "`suspects` among 50 changes", twice(*program, "suspects", "--good", EARLIER)
    git_lines(clone, "read-tree", "-m", "-u", str(undo_files(clone, 1)))
    yield "`hook`", twice(*program, "hook")
    yield "`score` in the API", twice("-I", "-c", "import faultcast; faultcast.score(base='HEAD')")
    yield "`score` in a running MCP server", asyncio.run(_ask_server(clone))


def _edited_function(clone: Path) -> str:
    """The first function in the files that the latest changes edited, as PATH:LINE."""
    with open_repository(clone) as repository:
        files = repository.files_at(repository.resolve("HEAD"))
        for path in edited_files(clone, EARLIER, "HEAD"):
            source = source_file(repository.blobs, path, files[path])
            for line in range(1, len(source.lines)):
                if function_at(source, line):
                    return f"{path}:{line}"
    raise click.ClickException(f"The latest changes to {clone} edit no file with a function.")


async def _ask_server(clone: Path) -> list[Timing]:
    timings = []
    with tempfile.TemporaryDirectory() as cache:
        server = StdioServerParameters(
            command=sys.executable,
            args=["-I", "-m", "faultcast", "mcp", str(clone)],
            env=os.environ | {"FAULTCAST_CACHE": cache},
        )
        async with Client(server) as client:
            for _ in range(2):
                started = time.perf_counter()
                if (answer := await client.call_tool("score", {"base": "HEAD"})).is_error:
                    raise click.ClickException(str(answer.content))
                timings.append(Timing(time.perf_counter() - started, 0))
    return timings


if __name__ == "__main__":
    main()
