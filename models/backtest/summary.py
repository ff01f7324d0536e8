"""What a backtest found, as summary.json holds it."""

import re

import numpy as np
from pydantic import BaseModel

from faultcast.mining.git.records import Change
from faultcast.mining.support.output import printable
from faultcast.models.backtest.checks import CheckRecord
from faultcast.models.backtest.evaluation import Evaluation, evaluate
from faultcast.models.backtest.forecast import ForecastRecord
from faultcast.models.backtest.labels import LabelQuality, Truth
from faultcast.models.backtest.predictions import Predictions
from faultcast.models.storage.manifest import Manifest
from faultcast.syntax.languages.secrets import masked

EXAMPLES = 5
# GitHub's subject names a person, and the title that follows it says more.
_MERGED_PULL = re.compile(r"\AMerge pull request (#\d+) from .*\s*(.*)")


class CitedCommit(BaseModel, frozen=True):
    id: str
    time: int
    subject: str

    @staticmethod
    def of(change: Change) -> "CitedCommit":
        message = _MERGED_PULL.sub(r"\2 (\1)", change.message)
        subject = printable(masked(message.strip().partition("\n")[0]))
        return CitedCommit(id=change.commit, time=change.time, subject=subject)


class Example(BaseModel, frozen=True):
    """A changed file that later needed a fix."""

    change: CitedCommit
    path: str
    risk: float
    rank: int
    files: int
    lines_added: int
    fix: CitedCommit


class BacktestSummary(BaseModel, frozen=True):
    cut: CitedCommit
    tip: CitedCommit
    ranker: str | None  # the candidate that training kept
    candidates: dict[str, float]
    settings_changed: bool  # between the cut and the tip
    scored_rows: int
    labels: LabelQuality
    rows_defective_on_both: int  # judged rows, by Faultcast's labels and the plain ones
    results: Evaluation | None
    plain_results: Evaluation | None
    new_code_results: Evaluation | None  # without the rows that only delete, move or comment
    checks: CheckRecord | None = None  # on small changes
    forecast: ForecastRecord | None = None
    catches: list[Example]
    misses: list[Example]


def summarise(
    predictions: Predictions, truth: Truth, manifest: Manifest, settings_changed: bool, seed: int
) -> BacktestSummary:
    changes = {change.commit: change for change in truth.dataset.changes}
    judged = predictions.where(predictions.judged)
    new_code = judged.where(judged.code_added > 0)
    defects = np.flatnonzero(judged.defective)
    defects = defects[np.argsort(judged.risk[defects], kind="stable")]
    flagged = (judged.rank[defects] == 1) & (judged.change_level[defects] != "low")
    assert manifest.trained_until
    return BacktestSummary(
        cut=CitedCommit.of(changes[manifest.trained_until]),
        tip=CitedCommit.of(truth.dataset.changes[-1]),
        ranker=manifest.ranker,
        candidates=manifest.candidates,
        settings_changed=settings_changed,
        scored_rows=len(predictions.commit),
        labels=truth.quality,
        rows_defective_on_both=np.sum(judged.defective & judged.plain_defective),
        results=evaluate(judged, judged.defective, seed),
        plain_results=evaluate(judged, judged.plain_defective, seed),
        new_code_results=evaluate(new_code, new_code.defective, seed),
        catches=_examples(judged, defects[flagged][::-1], changes),
        misses=_examples(judged, defects[judged.change_level[defects] == "low"], changes),
    )


def _examples(rows: Predictions, best: np.ndarray, changes: dict[str, Change]) -> list[Example]:
    """The first few of `best`, one from each change."""
    firsts = np.sort(np.unique(rows.change[best], return_index=True)[1])
    return [
        Example(
            change=CitedCommit.of(changes[rows.commit[row]]),
            path=printable(rows.path[row]),
            risk=rows.risk[row],
            rank=rows.rank[row],
            files=rows.sizes[rows.change[row]],
            lines_added=rows.lines_added[row],
            fix=CitedCommit.of(changes[rows.fix[row]]),
        )
        for row in best[firsts[:EXAMPLES]]
    ]
