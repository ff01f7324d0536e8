"""What ten times the commits or the files costs: python -m benchmarks.scale FOLDER."""

import multiprocessing
import random
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import click

from benchmarks.timing import print_header, print_row, time_faultcast
from faultcast.mining.support.times import YEAR
from faultcast.mining.synthetic.importing import MadeUpCommit, import_history

_START = 1_500_000_000
_SPAN = 2 * YEAR  # the same for every size, and so is the number of versions
_FOLDER_SIZE = 25
_USES = 4


def make_commits(commits: int, files: int) -> Iterator[MadeUpCommit]:
    """Small classes that use their neighbours and a few hubs. Each change edits one line."""
    dice = random.Random(0)
    uses = [
        {int(files * dice.random() ** 4) for _ in range(_USES // 2)}
        | {(file + dice.randint(-30, 30)) % files for _ in range(_USES // 2)}
        for file in range(files)
    ]
    limits = [[0, 0, 0] for _ in range(files)]

    def source(file: int) -> tuple[str, str]:
        used = sorted(uses[file] - {file})
        lines = [
            f"package {_package(file)};",
            *(f"import {_package(other)}.C{other};" for other in used),
            f"public class C{file} {{",
            *(f"  private C{other} f{other};" for other in used),
            *(
                f"  int m{n}(int x) {{ return x > {v} ? x : 0; }}"
                for n, v in enumerate(limits[file])
            ),
            "}\n",
        ]
        return f"src/{_package(file).replace('.', '/')}/C{file}.java", "\n".join(lines)

    yield MadeUpCommit(_START, "dev0", "Start", dict(map(source, range(files))))
    for number in range(1, commits):
        file = dice.randrange(files)
        limits[file][dice.randrange(3)] = number
        message = "Fix a wrong limit" if dice.random() < 0.2 else "Raise a limit"
        time, author = _START + _SPAN * number // commits, f"dev{dice.randrange(50)}"
        yield MadeUpCommit(time, author, message, dict([source(file)]))


def _package(file: int) -> str:
    module, package = divmod(file // _FOLDER_SIZE, _FOLDER_SIZE)
    return f"m{module}.p{package}"


def _generate(repo: Path, commits: int, files: int) -> None:
    draft = repo.with_suffix(".partial")
    shutil.rmtree(draft, ignore_errors=True)
    import_history(draft, make_commits(commits, files))
    draft.rename(repo)


@click.command()
@click.argument("folder", type=click.Path(path_type=Path))
@click.option("--commits", default=200_000, show_default=True, help="In the longest history.")
@click.option("--files", default=50_000, show_default=True, help="In the widest history.")
def main(folder: Path, commits: int, files: int) -> None:
    """Time a cold `mine` on generated histories, which stay in FOLDER for the next run."""
    wide = [(commits // 100, files // 10), (commits // 100, files)]
    long = [(commits // 10, files // 50), (commits, files // 50)]
    print_header("Commits", "Files", "`mine` (s)", "MB", "Time ratio", "Memory ratio")
    for pair in (wide, long):
        timings = []
        for size in pair:
            repo = folder / "{}-commits-{}-files".format(*size)
            if not repo.exists():
                with multiprocessing.Pool(1) as apart:  # or children would count our memory too
                    apart.apply(_generate, (repo, *size))
            with tempfile.TemporaryDirectory() as out:
                timings.append(last := time_faultcast("mine", repo, "--out", out))
            ratios = [f"{new / old:.1f}" for old, new in zip(timings[0], last, strict=True)]
            cells = f"{last.seconds:.1f}", f"{last.megabytes:.0f}"
            print_row(*(f"{n:,}" for n in size), *cells, *(ratios if timings[1:] else ["", ""]))


if __name__ == "__main__":
    main()
