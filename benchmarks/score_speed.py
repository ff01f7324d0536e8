"""How long `score` takes: python -m benchmarks.score_speed --help."""

import re
import shutil
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import click
from msgspec.structs import replace

from benchmarks.timing import (
    FOLDER,
    Timing,
    median,
    print_header,
    print_row,
    scratch_clone,
    time_faultcast,
    time_process,
)
from faultcast.mining.git.process import decode, encode, run_git
from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.java.language import LANGUAGE as JAVA
from faultcast.syntax.languages.source import SourceFile

SIZES = (1, 20, 1000)
TYPICAL_CHANGES = 5

Range = tuple[str, str]


@click.group()
def main() -> None:
    """Each command prints one Markdown table."""


@main.command()
@click.argument("repos", type=FOLDER, nargs=-1, required=True)
@click.option("--repowise", type=click.Path(exists=True, path_type=Path), help="Its program.")
@click.option("--model", type=FOLDER, help="In place of the built-in one.")
def score(repos: tuple[Path, ...], repowise: Path | None, model: Path | None) -> None:
    """Cold and warm, beside `repowise risk` on the same ranges."""
    print_header("Repository", "Change", "`score` (s)", "MB", "`repowise risk` (s)", "MB", "Ratio")
    for repo in repos:
        with scratch_clone(repo) as clone:
            for case, timings in _cases(clone, repowise, ["--model", model] if model else []):
                cells = [it for t in timings for it in (f"{t.seconds:.2f}", f"{t.megabytes:.0f}")]
                rest = (
                    [f"{timings[1].seconds / timings[0].seconds:.1f}"] if timings[1:] else [""] * 3
                )
                print_row(repo.name, case, *cells, *rest)


def _cases(
    clone: Path, repowise: Path | None, options: list[object]
) -> Iterator[tuple[str, list[Timing]]]:
    kept = clone.parent / "cache"

    def ours(base: str, head: str, cache: Path | None = kept) -> Timing:
        return time_faultcast("score", clone, "--base", base, "--head", head, *options, cache=cache)

    def theirs(base: str, head: str) -> Timing:
        command = [repowise, "risk", "--path", clone, f"{base}..{head}"]
        return time_process(command, DO_NOT_TRACK="1", HOME=str(clone.parent))

    def side_by_side(ranges: list[Range], *tools: Callable[[str, str], Timing]) -> list[Timing]:
        rounds = [[tool(*each) for tool in tools] for each in ranges]
        return list(map(median, zip(*rounds, strict=True)))

    rivals, (first, *typical) = [theirs] if repowise else [], _latest_changes(clone)
    side_by_side([first], ours, *rivals)  # fills our cache and the system's
    warm, cold, *rest = side_by_side(typical, ours, partial(ours, cache=None), *rivals)
    yield "typical, warm", [warm, *rest]
    yield "typical, cold", [cold, *rest]
    for size in SIZES:
        if head := undo_files(clone, size):
            name = f"{size:,} file{'s' * (size > 1)}, warm"
            yield name, side_by_side([("HEAD", head)], ours, *rivals)
    git_lines(clone, "read-tree", "refs/undo/1")
    staged = ["score", clone, "--base", "HEAD", "--staged", *options]
    yield "1 file, staged", [median([time_faultcast(*staged, cache=kept) for _ in range(3)])]


@main.command()
@click.argument("model", type=FOLDER)
@click.argument("out", type=click.Path(path_type=Path))
def enlarge(model: Path, out: Path) -> None:
    """Copy a model with an untrained encoder of CodeT5-base's shape, which is as slow as any."""
    import numpy as np

    from benchmarks.ada4dp.run import BASE_SHAPE
    from faultcast.models.scorers.ada4dp.config import FULL
    from faultcast.models.scorers.ada4dp.scoring import TOKENIZER_FILE
    from faultcast.models.scorers.ada4dp.training import prepare
    from faultcast.models.storage.folders import read_manifest, write_model
    from faultcast.models.storage.manifest import Manifest

    manifest = read_manifest(model)
    vocabulary = (model / manifest.parts / TOKENIZER_FILE).read_bytes()
    words = b" ".join(re.findall(rb"\w+", vocabulary))
    files, config = [SourceFile.of(JAVA, words).tokens()] * 4, replace(FULL, encoder=BASE_SHAPE)
    network, _, _ = prepare(files, np.arange(4) % 2, np.zeros(4), config, "cpu")

    def write_parts(parts: Path) -> Manifest:
        shutil.copytree(model / manifest.parts, parts, dirs_exist_ok=True)
        network.export(parts)
        return manifest.model_copy(update={"profile": "full"})

    write_model(out, write_parts)


def _latest_changes(repo: Path) -> list[Range]:
    """The newest changes that edit production code, oldest first, and one before them."""
    commits = git_lines(repo, "rev-list", "--first-parent", "-100", "HEAD")
    edits = [(f"{each}^", each) for each in commits if edited_files(repo, f"{each}^", each)]
    return edits[TYPICAL_CHANGES::-1]


def undo_files(clone: Path, count: int) -> str | None:
    """A commit on HEAD that puts `count` files back as they were, so that its diffs are real."""
    commits = git_lines(clone, "rev-list", "--first-parent", "HEAD")
    for back in (2**power for power in range((len(commits) - 1).bit_length())):
        if len(files := edited_files(clone, commits[back], "HEAD")) >= count:
            script = [
                f"commit refs/undo/{count}\ncommitter A <a@example.com> now",
                f"data 6\nRework\nfrom {commits[0]}",
                *(f"M 100644 {blob} {path}" for path, blob in list(files.items())[:count]),
            ]
            stdin = encode("\n".join(script) + "\n")
            run_git(clone, "fast-import", "--quiet", "--date-format=now", stdin=stdin)
            return git_lines(clone, "rev-parse", f"refs/undo/{count}")[0]
    return None


def edited_files(repo: Path, old: str, new: str) -> dict[str, str]:
    """The old blob of each."""
    lines = git_lines(repo, "diff-tree", "-r", "--diff-filter=M", old, new)
    files = {line.partition("\t")[2]: line.split()[2] for line in lines}
    return {path: blob for path, blob in files.items() if not Scope().skip_reason(path)}


def git_lines(repo: Path, *arguments: str) -> list[str]:
    return decode(run_git(repo, *arguments)).splitlines()


if __name__ == "__main__":
    main()
