"""Fits the numbers in models/forecast/functions.py. The last step uses the stored numbers."""

from collections.abc import Iterator, Sequence

import numpy as np
from sklearn.linear_model import LogisticRegression, PoissonRegressor

from benchmarks.plan.cuts import Cut
from faultcast.models.forecast.functions import fixes_features, function_fixes, share_features

_OTHER_CHANGE = 0.25  # of a fix; many fixes are not recognised, and they go where changes go
_SPREAD = 0.7  # a change to n functions counts n ** -_SPREAD for each
_MOST_WEIGHT = 40  # of one cut, in functions that were fixed


def fitted(cuts: Sequence[Cut]) -> Iterator[str]:
    tables = [share_features(cut.functions, cut.file_risks, cut.file_columns) for cut in cuts]
    rows = [np.column_stack(list(table.values())) for table in tables]
    weights = np.concatenate(
        [
            np.full(len(it), min(_MOST_WEIGHT, (it > 0).sum()) / len(it))
            for it in map(fixes_in, cuts)
        ]
    )
    shares = PoissonRegressor(alpha=0.003, max_iter=300).fit(
        np.vstack([own - own.mean(0) for own in rows]),
        np.concatenate([own / own.mean() for own in map(_touches, cuts)]),
        weights,
    )
    yield f"SHARE_WEIGHTS = {dict(zip(tables[0], shares.coef_.round(2).tolist(), strict=True))}"
    fixes = PoissonRegressor(alpha=0, fit_intercept=False).fit(
        np.vstack([fixes_features(cut.file_risks, cut.file_columns) for cut in cuts]),
        np.concatenate(list(map(fixes_in_files, cuts))),
    )
    yield f"FIXES_WEIGHTS = {tuple(fixes.coef_.round(2).tolist())}"
    parts = [function_fixes(cut.functions, cut.file_risks, cut.file_columns) for cut in cuts]
    risk = LogisticRegression().fit(
        np.log(np.concatenate(parts))[:, None], np.concatenate(list(map(fixes_in, cuts))) > 0
    )
    yield f"RISK_SLOPE, RISK_BIAS = {risk.coef_[0, 0]:.2f}, {risk.intercept_[0]:.2f}"


def fixes_in(cut: Cut) -> np.ndarray:
    touched = [function for it in cut.after if it.is_fix for function in it.functions]
    return np.bincount(touched, minlength=len(cut.functions.row))


def fixes_in_files(cut: Cut) -> np.ndarray:
    touched = [file for it in cut.after if it.is_fix for file in it.files]
    return np.bincount(touched, minlength=len(cut.paths))


def _touches(cut: Cut) -> np.ndarray:
    total = np.zeros(len(cut.functions.row))
    for touch in filter(lambda it: it.functions, cut.after):
        weight = 1 if touch.is_fix else _OTHER_CHANGE
        total[list(touch.functions)] += weight * len(touch.functions) ** -_SPREAD
    return total
