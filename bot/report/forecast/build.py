"""Turns a prediction into a forecast."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence

import numpy as np

from faultcast.bot.report.forecast.schema import CitedChange, FileForecast, ModuleForecast, Plan
from faultcast.bot.report.render.wording import count, module_of, percent
from faultcast.bot.report.schema import Reason
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.records import Change
from faultcast.mining.support.output import printable
from faultcast.mining.timeline.repository_view import subject_of
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.models.forecast.functions import expected_fixes
from faultcast.models.forecast.predicting import Prediction
from faultcast.models.scorers.registry import SCORERS

_LATEST_FIXES = 3
_MAX_REASONS = 3
_MOSTLY = 0.8
_NOTABLE_PLACE = 0.9
_NOTABLE_RISK = 0.3  # expected defects in edits that no fix has settled


def cited(change: Change) -> CitedChange:
    return CitedChange(
        commit=change.commit, time=change.time, subject=printable(subject_of(change.message))
    )


def fixes_to(dataset: Dataset, file: int) -> list[int]:
    """The file's edits that were fixes, newest first."""
    edits, changes = dataset.history.edits, dataset.history.changes
    return [
        edit_id
        for edit_id in reversed(dataset.history.files[file].edits)
        if changes.is_fix[change := edits.change[edit_id]]
        and edits.changes_code[edit_id]
        and not changes.discounted[change]
    ]


def file_forecasts(
    dataset: Dataset,
    version: MeasuredVersion,
    prediction: Prediction,
    plan: Plan,
    changed: Collection[str] | None,
) -> list[FileForecast]:
    planned = set(plan.paths)
    expected = expected_fixes(prediction.risks, prediction.columns).tolist()
    change_of = dataset.history.edits.change
    columns = {name: column.tolist() for name, column in prediction.columns.items()}
    files = []
    for rank, row in enumerate(np.argsort(-prediction.risks, kind="stable").tolist(), 1):
        path = version.paths[row]
        fixes = fixes_to(dataset, version.files[row])
        latest = [cited(dataset.changes[change_of[fix]]) for fix in fixes[:_LATEST_FIXES]]
        value = {name: column[row] for name, column in columns.items()}
        files.append(
            FileForecast(
                path=printable(path),
                rank=rank,
                risk=float(prediction.risks[row]),
                expected_fixes=expected[row],
                lines=int(value["lines"]),
                scores={name: float(scores[row]) for name, scores in prediction.scores.items()},
                places={name: value[f"{name}_place"] for name in prediction.scores},
                reasons=list(_reasons(value, latest))[:_MAX_REASONS],
                in_plan=printable(path) in planned,
                changed=None if changed is None else path in changed,
                fixes=len(fixes),
                latest_fixes=latest,
            )
        )
    return files


def module_totals(files: Sequence[FileForecast]) -> list[ModuleForecast]:
    """A repository that is mostly one module is totalled by folder."""
    sizes = Counter(module_of(file.path) for file in files)
    by_folder = max(sizes.values(), default=0) > _MOSTLY * len(files)
    groups: defaultdict[str, list[FileForecast]] = defaultdict(list)
    for file in files:
        group = file.path.rpartition("/")[0] if by_folder else module_of(file.path)
        groups[group or "."].append(file)
    totals = (
        ModuleForecast(
            path=path,
            files=len(members),
            lines=sum(file.lines for file in members),
            expected=sum(file.risk for file in members),
        )
        for path, members in groups.items()
    )
    return sorted(totals, key=lambda module: -module.expected)


def _reasons(value: dict[str, float], latest: Sequence[CitedChange]) -> Iterator[Reason]:
    fixes, changes = int(value["fixes_last_year"]), int(value["changes_last_year"])
    if fixes:
        among = f" among {changes} changes" if changes > fixes else ""
        text = f"{count(fixes, 'fix', 'fixes')}{among} in the last year"
        yield Reason(text=text, commits=[fix.commit for fix in latest[:fixes]])
    elif changes > 1:
        yield Reason(text=f"{changes} changes in the last year")
    if value["unsettled_risk"] >= _NOTABLE_RISK:
        yield Reason(
            text=f"Its changes, mostly those of the last year, should hold "
            f"{value['unsettled_risk']:.1f} defects that no fix has found"
        )
    for name, title in SCORERS.items():
        if (place := value.get(f"{name}_place", 0)) >= _NOTABLE_PLACE:
            yield Reason(text=f"{title} finds it riskier than {percent(place)} of the files")
    if not fixes and value["all_fixes"] > 1:
        yield Reason(
            text=f"{value['all_fixes']:.0f} fixes in earlier years",
            commits=[fix.commit for fix in latest],
        )
