"""How the structure metrics grow with a project, and what sampling costs in accuracy.

python -m benchmarks.network_scale [CLONE ...]
"""

import argparse
import random
import tempfile
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest.mock import patch

import numpy as np
from scipy.stats import spearmanr

from benchmarks.promise_sources import tree_sources
from faultcast.mining.support.arrays import read_arrays, write_arrays
from faultcast.mining.support.numbers import Floats, spread
from faultcast.mining.versions.metrics import ego, paths, spectral
from faultcast.mining.versions.metrics.structure import STRUCTURE_COLUMNS, Snapshot, measure_version
from faultcast.syntax.languages.facts import FileFacts
from faultcast.syntax.languages.java.facts import read_facts

SIZES = (500, 5_000, 50_000)
PACKAGE_SIZE = 25
STALE_CHANGES = 200
REPORTED = (
    "ego_betweenness",
    "two_step_reach",
    "reciprocal_distance",
    "eigenvector",
    "bonacich_power",
    "betweenness",
    "reach_in",
    "reach_out",
)


def generated_project(size: int) -> dict[str, FileFacts]:
    """Each class uses four of its package and four earlier ones, mostly those already popular."""
    chance = random.Random(size)
    files, mentions = {}, [0]
    for number in range(size):
        package = number // PACKAGE_SIZE
        near = [package * PACKAGE_SIZE + chance.randrange(PACKAGE_SIZE) for _ in range(4)]
        far = chance.choices(mentions, k=4)
        mentions += [number, *far]
        imports = "".join(f"import p{used // PACKAGE_SIZE}.C{used};" for used in far)
        members = "".join(f"C{used} f{at}() {{}}" for at, used in enumerate(near + far))
        source = f"package p{package}; {imports} class C{number} {{ {members} }}"
        files[f"p{package}/C{number}.java"] = read_facts(source.encode())
    return files


def real_project(clone: Path, revision: str) -> dict[str, FileFacts]:
    sources = tree_sources(clone, revision)
    return {path: read_facts(source) for path, source in sources.items() if "/test/" not in path}


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def costs(files: dict[str, FileFacts]) -> list[float]:
    """Seconds and peak megabytes to measure; milliseconds to load, and to measure one new file."""
    seconds = cpu_seconds(partial(measure_version, files))
    tracemalloc.start()
    snapshot = measure_version(files)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    with tempfile.TemporaryDirectory() as folder:
        write_arrays(saved := Path(folder) / "snapshot.npz", snapshot.to_arrays())
        load = cpu_seconds(lambda: Snapshot.from_arrays(read_arrays(saved)))
    sample = [files[snapshot.paths[at]] for at in spread(len(files), 200)]
    changed = cpu_seconds(lambda: [snapshot.measure_changed("New.java", each) for each in sample])
    return [seconds, peak / 1e6, load * 1e3, changed * 1e3 / len(sample)]


def errors(files: dict[str, FileFacts]) -> list[str]:
    """Against no sampling and no horizon: total absolute error over total value, and Spearman."""
    sampled = measure_version(files).values
    everything = len(files)
    with (
        patch.multiple(paths, MAX_REACH_SOURCES=everything, MAX_BETWEENNESS_SOURCES=everything),
        patch.object(paths, "MAX_STEPS", 200),
        patch.object(ego, "MAX_ALTERS", everything),
        patch.object(spectral, "LANCZOS_STEPS", 200),
    ):
        exact = measure_version(files).values
    cells = []
    for at in map(STRUCTURE_COLUMNS.index, REPORTED):
        ours, truth = sampled[:, at], exact[:, at]
        error = np.abs(ours - truth).sum() / truth.sum()
        cells.append(f"{error:.1%} / {spearmanr(ours, truth).statistic:.3f}")
    return cells


def print_staleness(name: str, old: dict[str, FileFacts], new: dict[str, FileFacts]) -> None:
    """How well single files measured against `old` agree with measuring all of `new`."""
    stale = measure_version(old)
    stored = dict(zip(old, stale.values, strict=True))
    truth = dict(zip(new, measure_version(new).values, strict=True))
    edited = [path for path in new if path in old and new[path] != old[path]]

    def agreement(rows: dict[str, Floats]) -> str:
        guessed, exact = np.array(list(rows.values())), np.array([truth[path] for path in rows])
        columns = zip(guessed.T, exact.T, strict=True)
        ranks = [spearmanr(a, b).statistic if np.ptp(a) and np.ptp(b) else 0 for a, b in columns]
        return f"{np.median(ranks):.3f}"

    for kind, files in (("edited", edited), ("new", [path for path in new if path not in old])):
        if files:
            ours = agreement({path: stale.measure_changed(path, new[path]) for path in files})
            baseline = agreement({path: stored.get(path, 0 * truth[path]) for path in files})
            print_row(name, kind, len(files), ours, baseline)


def print_row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", type=Path, nargs="*", help="real repositories to measure too")
    projects = {}
    print_row("Project", "Changed files", "Count", "Median Spearman", "Baseline: the stored row")
    for clone in parser.parse_args().clones:
        projects[clone.name] = files = real_project(clone, "HEAD")
        print_staleness(clone.name, real_project(clone, f"HEAD~{STALE_CHANGES}"), files)

    print_row("Files", "Seconds", "MB", "Load, ms", "One file, ms", "Time ratio", "Memory ratio")
    previous: list[float] = []
    for size in SIZES:
        projects[f"generated {size}"] = files = generated_project(size)
        cost = costs(files)
        growth = [cost[0] / previous[0], cost[1] / previous[1]] if previous else []
        print_row(size, *(f"{value:.2f}" for value in cost + growth))
        previous = cost
    del projects[f"generated {SIZES[-1]}"]  # its exact values take minutes

    print_row("Project", "Files", *REPORTED)
    for name, files in projects.items():
        print_row(name, len(files), *errors(files))


if __name__ == "__main__":
    main()
