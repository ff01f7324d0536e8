"""python -m benchmarks.checks CLONES REGRESSIONS --out DIR"""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import click
import numpy as np

from benchmarks.builtin.checks import fit_check_order
from benchmarks.builtin.fitting import FOLDS, Study, study_command
from benchmarks.builtin.samples import HELD_OUT, LANGUAGES, POOL
from benchmarks.markdown import table
from benchmarks.regressions.data import Scored
from faultcast.mining.features.table import columns_of
from faultcast.models.backtest.checks import SMALL_CHANGE
from faultcast.models.ranker.checks import CheckOrder, rank_checks
from faultcast.models.ranker.levels import RECENT_CHANGES, Levels
from faultcast.syntax.differences.records import Kind


class Shown(NamedTuple):
    """What one sampled change was told, and what became of it."""

    repository: str
    weight: float
    lines: int
    is_low: bool
    kinds: set[Kind]
    defective: bool
    plain_defective: bool


def shown_in(study: Study, name: str, order: CheckOrder) -> Iterator[Shown]:
    mined, ranker = study.clones.mined(name), study.without(name).ranker()[0]
    scored, sample, inspected = Scored(mined.dataset), mined.sample, study.clones.checks(name)
    risks, total = scored.risks(ranker), sum(it.stands_for for it in inspected)
    for it in inspected:
        place = scored.place_of[mined.dataset.changes[it.number].commit]
        level = Levels.of(risks[max(0, place - RECENT_CHANGES) : place + 1]).level(risks[place])
        chosen = rank_checks(order, it.evidence, is_low=level == "low").above_fold
        yield Shown(
            name,
            it.stands_for / total,
            scored.rows(place)[:, columns_of(["code_added", "code_deleted"])].sum(),
            level == "low",
            {check.kind for check in chosen},
            *(
                labels.defective[sample.changes == it.number].any()
                for labels in (sample.ours, sample.plain)
            ),
        )


def _share(changes: Sequence[Shown], field: str) -> float:
    weights = [it.weight for it in changes]
    return np.dot([bool(getattr(it, field)) for it in changes], weights) / (sum(weights) or np.nan)


def _record(changes: Sequence[Shown]) -> list[object]:
    small = [it for it in changes if 0 < it.lines <= SMALL_CHANGE]
    told, untold = ([it for it in small if bool(it.kinds) == side] for side in (True, False))
    by_size = sorted(small, key=lambda it: -it.lines)
    larger = np.cumsum([it.weight for it in by_size]) <= sum(it.weight for it in told)
    cells: list[object] = [len(small), f"{_share(small, 'kinds'):.0%}"]
    cells += [f"{_share(side, 'defective'):.1%}" for side in (told, untold)]
    pairs = [(told, untold, "defective"), (told, untold, "plain_defective")]
    pairs.append((by_size[: larger.sum()], by_size[larger.sum() :], "defective"))
    cells += [f"{_share(one, label) / _share(other, label):.2f}" for one, other, label in pairs]
    return [*cells, f"{_share([it for it in changes if it.is_low], 'kinds'):.0%}"]


@study_command
def main(study: Study) -> None:
    """How often checks are shown, and how the changes that got one fared."""
    changes: list[Shown] = []
    for fold in range(FOLDS):
        order = fit_check_order(list(map(study.clones.checks, study.without(POOL[fold]).pool)))
        changes += [it for name in POOL[fold::FOLDS] for it in shown_in(study, name, order)]
    groups = {"All": POOL, "Held out": HELD_OUT} | LANGUAGES
    header = ["Repositories", "Small changes", "With a check", "Needed a fix: with", "Without"]
    header += ["Ratio", "Ratio, plain labels", "Ratio, by size alone", "Low changes with a check"]
    rows = (
        [group, *_record([it for it in changes if it.repository in names])]
        for group, names in groups.items()
    )
    click.echo(table("Small changes with a check and without", header, rows))
    small = [it for it in changes if 0 < it.lines <= SMALL_CHANGE]
    kinds = {f"`{kind}`": [it for it in small if kind in it.kinds] for kind in Kind}
    kinds["No check"], total = [it for it in small if not it.kinds], sum(it.weight for it in small)
    rows = (
        [kind, len(own), f"{sum(it.weight for it in own) / total:.1%}"]
        + [f"{_share(own, label):.1%}" for label in ("defective", "plain_defective")]
        for kind, own in kinds.items()
    )
    header = ["Kind", "Sampled", "Share of small changes", "Needed a fix", "On plain labels"]
    click.echo(table("Each kind", header, rows))


if __name__ == "__main__":
    main()
