"""python -m benchmarks.regressions CLONES REGRESSIONS --out DIR"""

from collections.abc import Iterator

import click
import numpy as np

from benchmarks.builtin.fitting import Study, study_command
from benchmarks.regressions.checks import compare
from benchmarks.regressions.data import Scored
from faultcast.mining.features.table import COLUMN, columns_of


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


@study_command
def main(study: Study) -> None:
    """The risk of inducing changes, each from a model that has not seen the repository."""
    names = [name for name in study.names if name in study.regressions]
    click.echo(compare("AUC of inducing changes", {it: list(ranks(study, it)) for it in names}))


if __name__ == "__main__":
    main()
