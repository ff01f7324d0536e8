"""python -m benchmarks.plan CLONES --out DIR [--fit]"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path

import click
import numpy as np

from benchmarks.builtin.samples import Clones
from benchmarks.markdown import table
from benchmarks.plan.cuts import JUDGED_ON, TUNED_ON, Cut, Touch, cuts_of
from benchmarks.plan.fitting import fitted, fixes_in, fixes_in_files
from faultcast.mining.versions.file_histories import PLAN_SHARE, plan_order
from faultcast.models.forecast.functions import (
    choose_plan,
    expected_fixes,
    function_fixes,
    function_risks,
)

_FEWEST_FIXES = 5  # that touch a function, for a cut to count
_PLANS = ("By function", "By file", "Recent changes for each line", "At random")


def _plans(cut: Cut) -> tuple[list[set[int]], set[int]]:
    """The functions that each of `_PLANS` reads, and the files of the plan by file."""
    functions, file_lines = cut.functions, cut.file_columns["lines"]
    lines, budget = functions.columns["lines"], PLAN_SHARE * file_lines.sum()
    order = plan_order(cut.file_risks, file_lines)
    files = order[: max(1, np.searchsorted(file_lines[order].cumsum(), budget, "right"))]
    changes = np.bincount([at for it in cut.before for at in it.functions], minlength=len(lines))
    ours = function_fixes(functions, cut.file_risks, cut.file_columns)
    chance, every = np.random.default_rng(0).random(len(lines)), lines >= 0
    plans = [
        choose_plan(ours, lines, functions.columns["decisions"] > 0, budget),
        np.flatnonzero(np.isin(functions.row, files)),
        choose_plan(changes + 1e-6, lines, every, budget),
        choose_plan(chance * (lines + 6), lines, every, budget),
    ]
    return [set(plan.tolist()) for plan in plans], set(files.tolist())


def _found(cut: Cut, is_fix: Callable[[Touch], bool], strict: bool) -> list[float] | None:
    """With `strict`, every fix counts, and the plan by file gets any fix to one of its files."""
    plans, files = _plans(cut)
    fixes = [it for it in cut.after if is_fix(it) and (strict or it.functions)]
    if len(fixes) < _FEWEST_FIXES:
        return None
    found = [np.mean([bool(fix.functions & plan) for fix in fixes]) for plan in plans]
    if strict:
        found[1] = np.mean([bool(fix.files & files) for fix in fixes])
    return found


def _tables(cuts: Mapping[str, Sequence[Cut]]) -> Iterator[str]:
    for title, is_fix, strict in (
        ("Fixes to functions, by Faultcast's labels", lambda it: it.is_fix, False),
        ("Fixes to functions, by plain labels", lambda it: it.is_plain_fix, False),
        ("All fixes, by Faultcast's labels", lambda it: it.is_fix, True),
    ):
        each = {name: [_found(cut, is_fix, strict) for cut in own] for name, own in cuts.items()}
        means = {
            name: np.mean(list(filter(None, own)), 0) for name, own in each.items() if any(own)
        }
        means["Mean"] = np.mean(list(means.values()), 0)
        rows = ([name, *own, f"{own[0] / max(own[1], 1e-9):.2f}"] for name, own in means.items())
        yield table(title, ["Repository", *_PLANS, "Times the plan by file"], rows)
    every = [cut for own in cuts.values() for cut in own]
    risks = np.concatenate(
        [
            function_risks(
                function_fixes(cut.functions, cut.file_risks, cut.file_columns),
                cut.file_risks[cut.functions.row],
            )
            for cut in every
        ]
    )
    fixed = np.concatenate(list(map(fixes_in, every))) > 0
    yield _calibration("Functions", "Share fixed", risks, fixed, [0.02, 0.05, 0.15, 0.3])
    counts = np.concatenate([expected_fixes(cut.file_risks, cut.file_columns) for cut in every])
    real = np.concatenate(list(map(fixes_in_files, every)))
    yield _calibration("Files", "Mean fixes", counts, real, [0.5, 2, 4])


def _calibration(what: str, outcome: str, given: np.ndarray, real: np.ndarray, edges: list) -> str:
    bands = (np.digitize(given, edges) == at for at in range(len(edges) + 1))
    rows = ([it.sum(), float(given[it].mean()), real[it].mean()] for it in bands if it.any())
    return table(f"Calibration of {what.lower()}", [what, "Mean given", outcome], rows)


@click.command()
@click.argument("clones", type=click.Path(exists=True, path_type=Path))
@click.option("--out", type=click.Path(path_type=Path), required=True, help="Keeps what was read.")
@click.option("--fit", is_flag=True, help="Print the model's numbers, from the other repositories.")
def main(clones: Path, out: Path, fit: bool) -> None:
    """The share of the next year's fixes that each reading plan holds."""
    names = (TUNED_ON if fit else JUDGED_ON).split()
    cuts = {name: Clones(clones, out).kept("plan", name, cuts_of) for name in names}
    if fit:
        usable = [it for own in cuts.values() for it in own if fixes_in(it).sum() >= _FEWEST_FIXES]
        click.echo("\n".join(fitted(usable)))
    else:
        click.echo("\n".join(_tables(cuts)))


if __name__ == "__main__":
    main()
