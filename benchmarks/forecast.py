"""python -m benchmarks.forecast CLONES REGRESSIONS --out DIR [--repowise PROGRAM]"""

import json
import subprocess
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import numpy as np
from msgspec import Struct

from benchmarks.builtin.fitting import Study, study_command
from benchmarks.builtin.samples import HELD_OUT, LANGUAGES, NINE
from benchmarks.markdown import table
from benchmarks.timing import scratch_clone
from faultcast.bot.workspace.opening import Workspace
from faultcast.mining.dataset.plain_labels import is_plain_fix
from faultcast.mining.git.process import git_environment, run_git
from faultcast.mining.support.cache import Cache
from faultcast.mining.versions.choosing import choose_versions_of
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.measuring import measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.backtest.forecast import MIN_FIXED_FILES, judge_list, plain_lists
from faultcast.models.forecast.predicting import predict
from faultcast.models.storage.loading import load_model

_CUTS = (0.5, 0.65, 0.8)  # shares of the changes
_ABLATIONS = {"Without LDFR": ["ada4dp"], "Without Ada4DP": ["ldfr"], "Without both": []}
_BESIDE_REPOWISE = ("jhy+jsoup", "google+gson", "mockito+mockito")
_HEADER = ["AUC", "Average precision", "Found in a fifth of the lines"]


class Cut(Struct, frozen=True):
    """One version's files, and what became of them in a year."""

    commit: str
    paths: Sequence[str]
    columns: dict[str, np.ndarray]
    lists: dict[str, np.ndarray]
    fixed: dict[str, np.ndarray]  # by labeller

    def judged(self, labeller: str) -> dict[str, list[float]]:
        lines, fixed = self.columns["lines"], self.fixed[labeller]
        return {
            name: list(judge_list(scores, lines, fixed).model_dump().values())
            for name, scores in self.lists.items()
        }


def cuts_of(study: Study, name: str, opened: Workspace) -> list[Cut]:
    dataset, model = study.clones.mined(name).dataset, load_model(study.without(name).model())
    repository, histories = opened.repository, FileHistories(dataset)
    versions = choose_versions_of(repository, dataset.changes, opened.options)
    left, chosen = [it for it in versions if histories.has_a_full_year(it)], []
    for share in _CUTS:
        chosen.append(min(left, key=lambda it: abs(it.change / len(dataset.changes) - share)))
        left.remove(chosen[-1])
    chosen.sort(key=lambda it: it.change)
    cuts, plain = [], np.array(list(map(is_plain_fix, dataset.changes)))
    for version in measure_versions(FactStore(repository, opened.options), dataset, chosen):
        found = predict(model, repository, dataset, version, Cache(repository.scratch))
        fixed = {
            "Faultcast's labels": histories.fixed_within_a_year(version),
            "plain labels": histories.fixed_within_a_year(version, plain),
        }
        lists = {"Faultcast": found.risks} | found.scores | plain_lists(found.columns)
        commit = dataset.changes[version.change].commit
        cuts.append(Cut(commit, version.paths, found.columns, lists, fixed))
    return cuts


def ill_health(program: Path, cuts: Sequence[Cut], opened: Workspace) -> list[np.ndarray]:
    """Repowise's, in a clone that ends at each cut. A file that it leaves out is healthy."""
    found = []
    for cut in cuts:
        with scratch_clone(opened.repository.git_dir, "--no-tags", "--no-checkout") as clone:
            run_git(clone, "checkout", "-qB", "cut", cut.commit)
            run_git(clone, "remote", "remove", "origin")
            command = [
                program,
                "health",
                "--recompute",
                "--format",
                "json",
                "--scope",
                "production",
            ]
            variables = git_environment() | {"DO_NOT_TRACK": "1", "HOME": str(clone.parent)}
            done = subprocess.run(
                command, cwd=clone, env=variables, capture_output=True, check=True
            )
        health = {it["file_path"]: it["score"] for it in json.loads(done.stdout)["metrics"]}
        found.append(np.array([10 - health.get(path, 10) for path in cut.paths]))
    return found


def _means(cuts: Iterable[Cut], labeller: str) -> dict[str, np.ndarray]:
    judged = [it.judged(labeller) for it in cuts if it.fixed[labeller].sum() >= MIN_FIXED_FILES]
    return {name: np.mean([it[name] for it in judged], axis=0) for name in judged[0]}


def _together(results: Iterable[Mapping[str, np.ndarray]]) -> dict[str, np.ndarray]:
    first, *others = results
    return {name: np.mean([first[name], *(it[name] for it in others)], axis=0) for name in first}


def _gains(found: Mapping[str, np.ndarray], plain: Iterable[str]) -> list[object]:
    """Over whichever plain list is best on each measure."""
    ours, best = found["Faultcast"], np.max([found[name] for name in plain], axis=0)
    return [ours[0], f"{ours[0] - best[0]:+.3f}", *(f"{it:.2f}" for it in (ours / best)[1:])]


def _tables(cuts: Mapping[str, Sequence[Cut]]) -> Iterator[str]:
    plain = list(plain_lists((first := cuts[NINE[0]][0]).columns))
    for labeller in first.fixed:
        each = {name: _means(own, labeller) for name, own in cuts.items()}
        groups = {"The nine": NINE, "Held-out three": [it for it in NINE if it in HELD_OUT]}
        for group, names in groups.items():
            each[group] = _together({k: each[it][k] for k in each[NINE[-1]]} for it in names)
        rows = ([name, *own] for name, own in each["The nine"].items())
        yield table(f"The nine, on {labeller}", ["List", *_HEADER], rows)
        header = ["Repository", "AUC", "Gain", "Times the precision", "Times as many found"]
        rows = ([name, *_gains(own, plain)] for name, own in each.items())
        yield table(f"Beside the best plain list, on {labeller}", header, rows)
        rows = (
            [name, method, *each[name][method]]
            for name in _BESIDE_REPOWISE
            for method in ("Faultcast", "Repowise")
        )
        if "Repowise" in each[_BESIDE_REPOWISE[0]]:
            yield table(f"Beside Repowise, on {labeller}", ["Repository", "List", *_HEADER], rows)
    every = [cut for own in cuts.values() for cut in own]
    risks = np.concatenate([it.lists["Faultcast"] for it in every])
    fixed = np.concatenate([next(iter(it.fixed.values())) for it in every])
    bands = (np.digitize(risks, [0.05, 0.1, 0.2, 0.4, 0.7]) == at for at in range(6))
    rows = ([it.sum(), float(risks[it].mean()), fixed[it].mean()] for it in bands)
    yield table("Calibration", ["Files", "Mean chance given", "Share fixed"], rows)


@study_command
@click.option("--repowise", type=click.Path(exists=True, path_type=Path), help="Its program.")
def main(study: Study, repowise: Path | None) -> None:
    """The pooled forecast at three cuts in repositories that it has not seen."""
    names = [*NINE, *(own[-1] for language, own in LANGUAGES.items() if language != "Java")]
    cuts = {it: study.clones.kept("cuts", it, partial(cuts_of, study, it)) for it in names}
    for name in NINE:
        for title, scorers in _ABLATIONS.items():
            forecaster = study.without(name).forecaster(scorers)
            for cut in cuts[name]:
                cut.lists[title] = forecaster.risks(cut.columns)
    for name in _BESIDE_REPOWISE if repowise else ():
        theirs = study.clones.kept("health", name, partial(ill_health, repowise, cuts[name]))
        for cut, scores in zip(cuts[name], theirs, strict=True):
            cut.lists["Repowise"] = scores
    click.echo("\n".join(_tables(cuts)))


if __name__ == "__main__":
    main()
