"""python -m benchmarks.regressions CLONES REGRESSIONS --out DIR"""

from collections.abc import Iterator, Mapping, Sequence

import click
import numpy as np

from benchmarks.builtin.fitting import Study, study_command
from benchmarks.markdown import table
from benchmarks.regressions.data import Scored
from faultcast.mining.features.table import COLUMN, columns_of

Results = Mapping[str, Sequence[Mapping[str, float]]]  # by repository: each case, by method


def ranks(study: Study, name: str) -> Iterator[dict[str, float]]:
    """For each inducing change, the share of the changes around it that score lower."""
    scored = Scored(study.clones.mined(name).dataset)
    edited = scored.table[:, columns_of(["code_added", "code_deleted"])].sum(axis=1)
    methods = {
        "Lines added": np.bincount(scored.place, scored.table[:, COLUMN["lines_added"]]),
        "Code edited in old files": np.bincount(
            scored.place, edited * (1 - scored.table[:, COLUMN["is_new"]])
        ),
        "Faultcast": scored.risks(study.without(name).ranker()[0]),
    }
    for place in scored.inducing(study.regressions[name]):
        yield {
            method: (1 + np.sign(scores[place] - scores[scored.around(place)]).mean()) / 2
            for method, scores in methods.items()
        }


def compare(title: str, results: Results) -> str:
    """Each method beside the first, with an interval from resampling the cases."""
    found = [[list(case.values()) for case in own] for own in results.values() if own]
    every = np.concatenate(found).astype(float)
    drawn = every[np.random.default_rng(0).integers(len(every), size=(1000, len(every)))].mean(
        axis=1
    )
    low, high = np.quantile(drawn - drawn[:, :1], [0.025, 0.975], axis=0)
    methods = next(own[0] for own in results.values() if own)
    by_repository = np.mean([np.mean(own, axis=0) for own in found], axis=0)
    leads = [f"{one:+.2f} to {other:+.2f}" for one, other in zip(low, high, strict=True)]
    return table(
        f"{title}: {len(every)} in {len(found)} repositories",
        ["Method", "All", "Lead, 95% interval", "Mean over repositories"],
        zip(methods, every.mean(axis=0), ["", *leads[1:]], by_repository, strict=True),
    )


@study_command
def main(study: Study) -> None:
    """The risk of inducing changes, each from a model that has not seen the repository."""
    names = [name for name in study.names if name in study.regressions]
    click.echo(compare("AUC of inducing changes", {it: list(ranks(study, it)) for it in names}))


if __name__ == "__main__":
    main()
