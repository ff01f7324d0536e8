"""How long `mine` and `train` take: python -m benchmarks.mining_speed --help."""

import csv
import filecmp
import sys
import tempfile
from pathlib import Path

import click

from benchmarks.timing import (
    FOLDER,
    median,
    print_header,
    print_row,
    scratch_clone,
    time_faultcast,
    time_process,
)

NEW_CHANGES = 50
EARLIER = f"HEAD~{NEW_CHANGES}"
ROUNDS = 3

_repos = click.argument("repos", type=FOLDER, nargs=-1, required=True)


@click.group()
def main() -> None:
    """Each command prints one Markdown table."""


@main.command()
@_repos
@click.option("--production", is_flag=True, help="Spare PyDriller all but production Java.")
def pydriller(repos: tuple[Path, ...], production: bool) -> None:
    """All of a cold `mine` against plain PyDriller's diffs and SZZ."""
    files = "production" if production else "all"
    print_header("Repository", f"PyDriller, {files} files (s)", "`mine` (s)", "Ratio", "MB")
    for repo in repos:
        with scratch_clone(repo, "--bare") as clone:
            out = clone.parent / "out"
            ours = median([time_faultcast("mine", clone, "--out", out) for _ in range(ROUNDS)])
            rival = [sys.executable, "-m", "benchmarks.plain_pydriller"]
            theirs = time_process([*rival, clone, out / "commits.csv", files]).seconds
        times = f"{theirs:.1f}", f"{ours.seconds:.2f}", f"{theirs / ours.seconds:.1f}"
        print_row(repo.name, *times, f"{ours.megabytes:.0f}")


@main.command()
@_repos
def rerun(repos: tuple[Path, ...]) -> None:
    """A cold `mine` against one whose cache is 50 changes old."""
    print_header("Repository", "Cold (s)", "Cold (MB)", "Rerun (s)", "Ratio", "Same bytes")
    for repo in repos:
        with tempfile.TemporaryDirectory() as folder:
            cold_out, warm_out, cache = (Path(folder, name) for name in ("cold", "warm", "cache"))
            time_faultcast("mine", repo, "--until", EARLIER, "--out", warm_out, cache=cache)
            warm = time_faultcast("mine", repo, "--until", "HEAD", "--out", warm_out, cache=cache)
            cold = time_faultcast("mine", repo, "--until", "HEAD", "--out", cold_out)
            same = all(filecmp.cmp(f, warm_out / f.name, shallow=False) for f in cold_out.iterdir())
        print_row(
            repo.name,
            *(f"{cold.seconds:.1f}", f"{cold.megabytes:.0f}", f"{warm.seconds:.2f}"),
            *(f"{cold.seconds / warm.seconds:.1f}", "yes" if same else "NO"),
        )


@main.command()
@_repos
@click.option("--out", type=click.Path(path_type=Path), required=True, help="For the models.")
def train(repos: tuple[Path, ...], out: Path) -> None:
    """Default `train` with a cold cache, up to 50 changes before HEAD."""
    print_header("Repository", "`train` (s)", "MB")
    for repo in repos:
        timing = time_faultcast("train", repo, "--until", EARLIER, "--out", out / repo.name)
        print_row(repo.name, f"{timing.seconds:.0f}", f"{timing.megabytes:.0f}")


@main.command()
@_repos
def languages(repos: tuple[Path, ...]) -> None:
    """A cold `mine` for each line that the history adds to production code or deletes."""
    print_header("Repository", "`mine` (s)", "Lines", "Microseconds a line")
    for repo in repos:
        with tempfile.TemporaryDirectory() as out:
            seconds = time_faultcast("mine", repo, "--out", out).seconds
            with Path(out, "changes.csv").open(encoding="utf-8", newline="") as table:
                rows = csv.DictReader(table)
                lines = sum(int(it["lines_added"]) + int(it["lines_deleted"]) for it in rows)
        print_row(repo.name, f"{seconds:.1f}", f"{lines:,}", f"{1e6 * seconds / lines:.0f}")


if __name__ == "__main__":
    main()
