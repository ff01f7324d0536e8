"""Divides a forecast of files among their functions, and picks the functions to read.

`python -m benchmarks.plan` fits the numbers here, and measures them on other repositories.
"""

import numpy as np

from faultcast.mining.support.numbers import logit, sigmoid
from faultcast.mining.versions.functions import VersionFunctions
from faultcast.models.forecast.forecaster import Columns

# A function's share of all fixes is proportional to exp(the sum of weight times feature).
SHARE_WEIGHTS = {
    "lines": 0.48,
    "decisions": -0.03,
    "calls": 0.23,
    "all_changes": 0.15,
    "all_fixes": 0.11,
    "written_quarter": 0.18,
    "written_year": 0.08,
    "file_risk": 0.27,
    "file_lines": -0.72,
    "file_decisions": 0.16,
    "file_unsettled_risk": -0.38,
    "file_ldfr": 0.23,
    "file_ada4dp": 0.07,
}
FIXES_WEIGHTS = (-0.17, 0.85, 0.5)  # see `fixes_features`
RISK_SLOPE, RISK_BIAS = (
    1.02,
    0.21,
)  # from the logarithm of a function's part of the fixes to its log-odds
_OWN_COLUMNS = (
    *("lines", "decisions", "calls", "all_changes", "all_fixes"),
    *("written_quarter", "written_year"),
)
_OPENING_LINES = 6  # finding a function costs as much as reading this many lines
_SITTING_LINES = 100  # in the reading order, shorter functions hardly gain from being short


def fixes_features(risks: np.ndarray, columns: Columns) -> np.ndarray:
    """A constant, the rate that the chance implies, and the pace of the file's recent fixes."""
    rate = np.logaddexp(0, logit(risks))
    return np.column_stack(
        [np.ones(len(risks)), np.log(rate), np.log1p(columns["fixes_half_year"])]
    )


def expected_fixes(risks: np.ndarray, columns: Columns) -> np.ndarray:
    """The number of fixes to expect in each file within a year."""
    return np.asarray(np.maximum(risks, np.exp(fixes_features(risks, columns) @ FIXES_WEIGHTS)))


def share_features(
    functions: VersionFunctions, risks: np.ndarray, columns: Columns
) -> dict[str, np.ndarray]:
    """`risks` and `columns` are the files'. A scorer's column holds its log-odds."""
    decisions = np.bincount(functions.row, functions.columns["decisions"], len(risks))
    of_file = {
        "file_risk": logit(risks),
        "file_lines": np.log1p(columns["lines"]),
        "file_decisions": np.log1p(decisions),
        "file_unsettled_risk": np.log1p(columns["unsettled_risk"]),
        **{f"file_{name}": columns[name] for name in ("ldfr", "ada4dp") if name in columns},
    }
    own = {name: np.log1p(functions.columns[name]) for name in _OWN_COLUMNS}
    return own | {name: column[functions.row] for name, column in of_file.items()}


def function_fixes(functions: VersionFunctions, risks: np.ndarray, columns: Columns) -> np.ndarray:
    """Each function's part of the fixes that all files should get within a year."""
    features = share_features(functions, risks, columns)
    shares = np.exp(sum(SHARE_WEIGHTS[name] * column for name, column in features.items()))
    return np.asarray(shares / (shares.sum() or 1) * expected_fixes(risks, columns).sum())


def function_risks(fixes: np.ndarray, risks_of_their_files: np.ndarray) -> np.ndarray:
    """The chance that a fix touches each function within a year, which its file's chance caps."""
    own = sigmoid(RISK_SLOPE * np.log(fixes) + RISK_BIAS)
    return np.asarray(np.minimum(own, risks_of_their_files))


def choose_plan(
    scores: np.ndarray, lines: np.ndarray, allowed: np.ndarray, budget: float
) -> np.ndarray:
    """The functions with the highest score for each line that fit the budget, in reading order."""
    densest = np.argsort(-scores / (lines + _OPENING_LINES), kind="stable")
    densest, chosen = densest[allowed[densest]], []
    for function, size in zip(densest.tolist(), lines[densest].tolist(), strict=True):
        if size <= budget:
            chosen.append(function)
            budget -= size
    plan = np.array(chosen) if chosen else densest[:1]
    return plan[np.argsort(-scores[plan] / (lines[plan] + _SITTING_LINES), kind="stable")]
