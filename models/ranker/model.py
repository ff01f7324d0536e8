"""The ranker: boosted trees plus a linear term, on the log-odds scale. It needs numpy alone."""

from collections.abc import Mapping
from typing import Self

import numpy as np
from msgspec import Struct
from msgspec.structs import asdict

from faultcast.mining.features.table import COLUMN, columns_of
from faultcast.mining.support.arrays import Arrays
from faultcast.mining.support.numbers import logit, sigmoid, signed_log
from faultcast.models.trees.arrays import Trees

RISK_WITHOUT_CODE_CHANGE = 0.001
LEAST_RISK = 0.006  # of an edit that changes any code
_WORK = ("code_added", "code_deleted")


def combine_risks(risks: np.ndarray, overlap: float) -> float:
    """The risk that any file needs a fix. An `overlap` of 1 treats the files as independent.

    Files at the least risk do not add up, so a rename stays low however large it is.
    """
    hazards = -np.log1p(-np.minimum(risks[risks > LEAST_RISK], 0.999))
    combined = -np.expm1(-((hazards**overlap).sum() ** (1 / overlap)))
    return float(max(combined, risks.max(initial=0)))


class Ranker(Struct, frozen=True, eq=False):
    """Gives edits and changes their risks. It picks its features from a table by name."""

    features: tuple[str, ...]
    trees: Trees
    weights: np.ndarray  # on the signed logs of the features
    bias: float
    scorer_weights: Mapping[str, float]  # on the log odds of the scorers' outputs, by name
    spread: np.ndarray  # of each signed log in the pool; the unit of local adjustments
    line_weights: np.ndarray
    overlap: float
    regression_weights: np.ndarray  # on the signed logs too: what marks an edit that breaks things
    joining: np.ndarray  # a slope and a bias, from a change's evidence to its log odds; or empty
    usual_vote: float = 0.0  # what the scorers add for an average edit; it is taken off again
    fallback: "Ranker | None" = None  # for the edits that this one does not know; never stored

    def own_columns(self, table: np.ndarray) -> np.ndarray:
        return table.take(columns_of(self.features), axis=1)

    def log_odds(self, table: np.ndarray) -> np.ndarray:
        """The log odds that each edit needs a fix, without the scorers' votes."""
        rows = self.own_columns(table)
        linear = (signed_log(rows) * self.weights).sum(axis=1)
        return np.asarray(self.trees.total(rows) + linear + self.bias)

    def risks(
        self, table: np.ndarray, scores: Mapping[str, np.ndarray] | None = None
    ) -> np.ndarray:
        log_odds = self.log_odds(table)
        if scores:
            votes = (logit(scores[name]) * weight for name, weight in self.scorer_weights.items())
            log_odds = log_odds + np.nan_to_num(sum(votes) - self.usual_vote)
        risks = np.maximum(sigmoid(log_odds), LEAST_RISK)
        if self.fallback and not (known := self.knows(table)).all():
            risks = np.where(known, risks, self.fallback.risks(table))
        # No fix is ever traced to an edit that only moves or renames code.
        risks = np.where(table[:, columns_of(_WORK)].any(axis=1), risks, LEAST_RISK)
        return np.where(table[:, COLUMN["tokens_differ"]] > 0, risks, RISK_WITHOUT_CODE_CHANGE)

    def change_risk(self, table: np.ndarray, risks: np.ndarray) -> float:
        """The risk of the whole change. It is never below the risk of one of its files."""
        if not len(self.joining) or (evidence := self.evidence(table, risks)) is None:
            return combine_risks(risks, self.overlap)
        return float(max(sigmoid(self.joining @ [evidence, 1]), risks.max()))

    def evidence(self, table: np.ndarray, risks: np.ndarray) -> float | None:
        """Combines the files' fix risk and regression risk into one score for the change.

        Fixes blame large new files most, which break little. So the second counts double.
        """
        works = table[:, columns_of(_WORK)].any(axis=1) & (risks >= LEAST_RISK)
        if not works.any():
            return None
        hazard = -np.log1p(-min(combine_risks(risks, self.overlap), 0.9999))
        breaking = (signed_log(self.own_columns(table[works])) * self.regression_weights).sum(
            axis=1
        )
        return float(np.log(hazard) / 2 + np.logaddexp.reduce(breaking))

    @property
    def knows_every_edit(self) -> bool:
        """False for a ranker of format 1, which was fitted only on added Java code."""
        return "is_deleted" in self.features

    def knows(self, table: np.ndarray) -> np.ndarray:
        writes_java = table[:, [COLUMN["is_java"], COLUMN["code_added"]]].all(axis=1)
        return np.asarray(writes_java | self.knows_every_edit)

    def to_arrays(self) -> Arrays:
        own = asdict(self) | {
            "scorer_outputs": np.array(list(self.scorer_weights), str),
            "scorer_weights": list(self.scorer_weights.values()),
        }
        del own["trees"], own["fallback"]
        return {name: np.asarray(value) for name, value in own.items()} | self.trees.to_arrays()

    @classmethod
    def from_arrays(cls, stored: Mapping[str, np.ndarray]) -> Self:
        columns_of(features := tuple(stored["features"].tolist()))
        outputs, weights = stored["scorer_outputs"].tolist(), stored["scorer_weights"].tolist()
        return cls(
            features,
            Trees.from_arrays(stored),
            stored["weights"],
            float(stored["bias"]),
            dict(zip(outputs, weights, strict=True)),
            stored["spread"],
            stored["line_weights"],
            float(stored["overlap"]),
            stored["regression_weights"],
            stored["joining"],
            float(stored.get("usual_vote", 0)),
        )
