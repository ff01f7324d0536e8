"""Turns the forecast of a version's functions into a reading plan, and into rows for the map."""

from collections.abc import Collection, Iterator
from functools import cached_property

import numpy as np
from msgspec import Struct

from faultcast.bot.report.forecast.schema import MappedFunction, Plan, PlannedFunction
from faultcast.bot.report.render.wording import count
from faultcast.bot.report.schema import Reason
from faultcast.mining.support.output import printable
from faultcast.mining.versions.file_histories import PLAN_SHARE
from faultcast.mining.versions.functions import VersionFunctions
from faultcast.models.forecast.functions import choose_plan, function_fixes, function_risks
from faultcast.models.forecast.predicting import Prediction


class FunctionForecast(Struct, frozen=True, dict=True):
    functions: VersionFunctions
    prediction: Prediction
    paths: list[str]  # of the version's files
    commits: list[str]  # of the history's changes

    def plan(self, among: Collection[str] | None) -> Plan:
        """The reading plan. With `among`, it holds a fifth of the lines of those files."""
        functions, lines = self.functions, self.functions.columns["lines"]
        in_view = np.array([among is None or path in among for path in self.paths])
        all_lines, risks = self.prediction.columns["lines"][in_view].sum(), self._risks
        allowed = in_view[functions.row] & (functions.columns["decisions"] > 0)
        chosen = choose_plan(self._fixes, lines, allowed, PLAN_SHARE * float(all_lines))
        planned = list(self._planned(chosen))
        return Plan(
            functions=planned,
            paths=list(dict.fromkeys(function.path for function in planned)),
            lines=int(lines[chosen].sum()),
            line_share=float(lines[chosen].sum() / max(1, all_lines)),
            defect_share=float(risks[chosen].sum() / (risks[in_view[functions.row]].sum() or 1)),
        )

    def by_file(self) -> dict[str, list[MappedFunction]]:
        functions, paths = self.functions, list(map(printable, self.paths))
        columns = (functions.start, functions.columns["lines"], functions.columns["all_fixes"])
        rows = zip(
            functions.names,
            functions.owners,
            *(column.astype(int).tolist() for column in columns),
            self._risks.tolist(),
            strict=True,
        )
        found: dict[str, list[MappedFunction]] = {path: [] for path in paths}
        for row, function in zip(functions.row.tolist(), rows, strict=True):
            found[paths[row]].append(MappedFunction._make(function))
        return found

    @cached_property
    def _fixes(self) -> np.ndarray:
        return function_fixes(self.functions, self.prediction.risks, self.prediction.columns)

    @cached_property
    def _risks(self) -> np.ndarray:
        return function_risks(self._fixes, self.prediction.risks[self.functions.row])

    def _planned(self, chosen: np.ndarray) -> Iterator[PlannedFunction]:
        functions = self.functions
        numbers = {"row": functions.row, "start": functions.start, "end": functions.end}
        numbers |= {"latest_fix": functions.latest_fix, **functions.columns}
        rows = np.column_stack([column[chosen] for column in numbers.values()]).astype(int).tolist()
        for at, risk, row in zip(chosen.tolist(), self._risks[chosen].tolist(), rows, strict=True):
            value = dict(zip(numbers, row, strict=True))
            yield PlannedFunction(
                path=printable(self.paths[value["row"]]),
                function=functions.names[at],
                owner=functions.owners[at] or None,
                start=value["start"],
                end=value["end"],
                lines=value["lines"],
                risk=risk,
                reasons=list(self._reasons(value)),
            )

    def _reasons(self, value: dict[str, int]) -> Iterator[Reason]:
        changes, fixes = value["changes_last_year"], value["fixes_last_year"]
        latest = [self.commits[value["latest_fix"]]] if value["all_fixes"] else []
        if fixes:
            among = f" among {changes} changes" if changes > fixes else ""
            text = f"Holds code from {count(fixes, 'fix', 'fixes')}{among} of the last year"
            yield Reason(text=text, commits=latest)
        elif changes:
            yield Reason(text=f"Holds code from {count(changes, 'change')} of the last year")
        if latest and not fixes:
            text = f"Holds code from {count(value['all_fixes'], 'fix', 'fixes')} of earlier years"
            yield Reason(text=text, commits=latest)
        decisions = count(value["decisions"], "decision")
        yield Reason(text=f"Makes {decisions} in {count(value['lines'], 'line')}")
