"""python -m benchmarks.languages CLONES REGRESSIONS --out DIR"""

import click
import numpy as np
from sklearn.metrics import roc_auc_score

from benchmarks.builtin.fitting import Study, study_command
from benchmarks.builtin.samples import HELD_OUT, LANGUAGES
from benchmarks.markdown import table
from faultcast.bot.commands.backtest import TRAINING_SHARE
from faultcast.mining.features.table import COLUMN
from faultcast.models.backtest.labels import MIN_AGE
from faultcast.models.backtest.measures import Resampled
from faultcast.models.training.labels import Labels, labels_at

_MIN_DEFECTS = 10


def measure(study: Study, name: str) -> list[float] | None:
    """On the rows that a backtest would judge."""
    mined, ranker = study.clones.mined(name), study.without(name).ranker()[0]
    dataset, made_in = mined.dataset, np.array(mined.dataset.history.edits.change)
    risks, added = ranker.risks(dataset.features), dataset.features[:, COLUMN["lines_added"]]

    def judged(labels: Labels) -> Labels:
        is_late = made_in[labels.edits] >= TRAINING_SHARE * len(dataset.changes)
        return labels.where(is_late & (labels.ages >= MIN_AGE))

    def aucs(labels: Labels) -> list[float]:
        return [roc_auc_score(labels.defective, it[labels.edits]) for it in (risks, added)]

    every = judged(labels_at(dataset, len(dataset.changes) - 1, code_only=False))
    if every.defective.sum() < _MIN_DEFECTS:
        return None
    rows = Resampled(every.defective, np.zeros(len(every.edits), int), np.ones((1, 1)))
    pairs = map(aucs, (every, judged(mined.sample.ours), judged(mined.sample.plain)))
    return [
        *aucs(every),
        *(ours - theirs for ours, theirs in pairs),
        rows.calibration_error(risks[every.edits])[0],
    ]


@study_command
def main(study: Study) -> None:
    """How the pooled ranker does in each language, on repositories that it has not seen."""
    rows = []
    for language, names in LANGUAGES.items():
        found = {name: own for name in names if (own := measure(study, name))}
        held_out = np.mean([own for name, own in found.items() if name in HELD_OUT], axis=0)
        rows.append(
            [language, len(found), *np.mean(list(found.values()), axis=0), *held_out[[2, 5]]]
        )
    header = ["Language", "Repositories", "AUC", "Lines added", "Lead", "Lead, code only"]
    header += ["Lead, code only, plain labels", "Calibration error", "Held out: lead", "Error"]
    click.echo(table("Each language", header, rows))


if __name__ == "__main__":
    main()
