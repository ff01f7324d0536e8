"""python -m benchmarks.forecast CLONES --out DIR [--repowise PROGRAM]"""

import json
import subprocess
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np

from benchmarks.builtin.samples import Clones
from benchmarks.markdown import table
from benchmarks.plan.cuts import JUDGED_ON, Cut, cuts_of
from benchmarks.timing import FOLDER, scratch_clone
from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.git.process import git_environment, run_git
from faultcast.mining.support.numbers import sigmoid
from faultcast.models.backtest.forecast import MIN_FIXED_FILES, judge_list, plain_lists
from faultcast.models.forecast.forecaster import Forecaster
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.storage.parts import FORECASTER_FILE

_LEFT_OUT = {"LDFR": ("ldfr",), "Ada4DP": ("ada4dp",), "both": ("ldfr", "ada4dp")}
_HEADER = ["AUC", "Average precision", "Found in a fifth of the lines"]
_HEALTH_COMMAND = ("health", "--recompute", "--format", "json", "--scope", "production")

Lists = dict[str, np.ndarray]  # by method: a score for each file, or the measures of those scores


def _lists(cut: Cut, forecaster: Forecaster) -> Lists:
    columns = cut.file_columns
    lists = {
        "Faultcast": cut.file_risks,
        "LDFR alone": sigmoid(columns["ldfr"]),
        "Ada4DP alone": sigmoid(columns["ada4dp"]),
    }
    for title, scorers in _LEFT_OUT.items():
        # Every file gets the same estimate, so the scorer no longer tells the files apart.
        alike = {
            name: np.full(len(column), np.median(column))
            for name, column in columns.items()
            if name.removesuffix("_place") in scorers
        }
        lists[f"Without {title}"] = forecaster.risks(columns | alike)
    return lists | plain_lists(columns)


def _ill_health(program: Path, cuts: Sequence[Cut], opened: Workspace) -> list[np.ndarray]:
    """Repowise's scores, in a clone that ends at each cut. A file that it leaves out is healthy."""
    found = []
    for cut in cuts:
        with scratch_clone(opened.repository.git_dir, "--no-tags", "--no-checkout") as clone:
            run_git(clone, "checkout", "-qB", "cut", cut.commit)
            run_git(clone, "remote", "remove", "origin")
            variables = git_environment() | {"DO_NOT_TRACK": "1", "HOME": str(clone.parent)}
            printed = subprocess.check_output([program, *_HEALTH_COMMAND], cwd=clone, env=variables)
        health = {file["file_path"]: file["score"] for file in json.loads(printed)["metrics"]}
        found.append(np.array([10 - health.get(path, 10) for path in cut.paths]))
    return found


def _fixed(cut: Cut, by_plain_labels: bool = False) -> np.ndarray:
    """For each file, whether a fix edited its code in the year after the cut."""
    fixes = (edit for edit in cut.after if (edit.is_plain_fix if by_plain_labels else edit.is_fix))
    return np.isin(np.arange(len(cut.paths)), [file for fix in fixes for file in fix.files])


def _means(results: Sequence[Lists]) -> Lists:
    return {name: np.mean([result[name] for result in results], axis=0) for name in results[0]}


def _judged(cuts: Sequence[tuple[Cut, Lists]], by_plain_labels: bool) -> list[Lists]:
    return [
        {
            name: np.array(
                [*judge_list(scores, cut.file_columns["lines"], fixed).model_dump().values()]
            )
            for name, scores in lists.items()
        }
        for cut, lists in cuts
        if (fixed := _fixed(cut, by_plain_labels)).sum() >= MIN_FIXED_FILES
    ]


def _gains(found: Lists, plain: Sequence[str]) -> list[object]:
    """Faultcast's gains over whichever plain list is best on each measure."""
    ours, best = found["Faultcast"], np.max([found[name] for name in plain], axis=0)
    return [ours[0], f"{ours[0] - best[0]:+.3f}", *(f"{ratio:.2f}" for ratio in (ours / best)[1:])]


def _tables(scored: Mapping[str, Sequence[tuple[Cut, Lists]]]) -> Iterator[str]:
    every = [cut for own in scored.values() for cut, _ in own]
    plain = list(plain_lists(every[0].file_columns))
    for labels, by_plain_labels in (("Faultcast's labels", False), ("plain labels", True)):
        judged = {name: _judged(own, by_plain_labels) for name, own in scored.items()}
        each = {name: _means(results) for name, results in judged.items() if results}
        each["Mean"] = _means(list(each.values()))
        rows = ([name, *measures] for name, measures in each["Mean"].items())
        yield table(f"Means, on {labels}", ["List", *_HEADER], rows)
        header = ["Repository", "AUC", "Gain", "Times the precision", "Times as many found"]
        rows = ([name, *_gains(found, plain)] for name, found in each.items())
        yield table(f"Beside the best plain list, on {labels}", header, rows)
    risks = np.concatenate([cut.file_risks for cut in every])
    fixed = np.concatenate(list(map(_fixed, every)))
    bands = (np.digitize(risks, [0.05, 0.1, 0.2, 0.4, 0.7]) == at for at in range(6))
    rows = ([band.sum(), float(risks[band].mean()), fixed[band].mean()] for band in bands)
    yield table("Calibration", ["Files", "Mean chance given", "Share fixed"], rows)


@click.command()
@click.argument("folder", metavar="CLONES", type=FOLDER)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="Keeps what was read.")
@click.option("--repowise", type=click.Path(exists=True, path_type=Path), help="Its program.")
def main(folder: Path, out: Path, repowise: Path | None) -> None:
    """The built-in forecast at three cuts in repositories that it has not seen."""
    forecaster = Forecaster.from_arrays(load_model(BUILTIN).parts.arrays(FORECASTER_FILE))
    clones, scored = Clones(folder, out), {}
    for name in JUDGED_ON.split():
        cuts = clones.kept("plan", name, cuts_of)
        scored[name] = [(cut, _lists(cut, forecaster)) for cut in cuts]
        if repowise:
            theirs = clones.kept("health", name, partial(_ill_health, repowise, cuts))
            for (_, lists), scores in zip(scored[name], theirs, strict=True):
                lists["Repowise"] = scores
    click.echo("\n".join(_tables(scored)))


if __name__ == "__main__":
    main()
