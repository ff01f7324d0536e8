"""What one repository's own versions teach the scorers and the forecaster."""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.blobs import BlobReader
from faultcast.mining.lines.edits import source_file
from faultcast.mining.support.numbers import signed_log, spread
from faultcast.mining.support.times import YEAR
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.measuring import MeasuredVersion
from faultcast.models.forecast.forecaster import Forecaster, forecast_columns
from faultcast.models.ranker.model import Ranker
from faultcast.models.scorers.interface import ChangeRows, TrainingData
from faultcast.models.scorers.registry import scorer_kind
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.storage.parts import FORECASTER_FILE, StoredParts
from faultcast.models.training.contest import Contest
from faultcast.models.training.fitting import fit_offsets
from faultcast.models.training.labels import Labels
from faultcast.models.training.selection import can_judge
from faultcast.syntax.languages.source import LazyTokens

RECENT_VERSIONS = 15  # that one repository's model learns from
_PENALTY = 300.0
_JUDGED_FILES = 600
_HALF_LIFE = 2 * YEAR  # of a version's weight


def own_data(
    histories: FileHistories,
    labelled: Sequence[MeasuredVersion],
    latest: MeasuredVersion,
    blobs: BlobReader,
    changes: ChangeRows,
) -> TrainingData:
    """The scorers' training data. The latest version's files are the unlabelled ones."""

    def tokens(chosen: Sequence[MeasuredVersion]) -> LazyTokens:
        files = (
            file for version in chosen for file in zip(version.paths, version.blobs, strict=True)
        )
        return LazyTokens([source_file(blobs, path, blob) for path, blob in files])

    fixed = np.concatenate([histories.fixed_within_a_year(version) for version in labelled])
    return TrainingData(
        np.concatenate([version.metrics for version in labelled]),
        tokens(labelled),
        fixed,
        tokens([latest]),
        changes,
    )


def adapt_forecaster(
    pooled: StoredParts,
    histories: FileHistories,
    risks: np.ndarray,
    old_enough: Sequence[MeasuredVersion],
) -> Forecaster:
    """Reweigh the pool's forecaster on versions whose year is over.

    It sees only the pool's quick scorers here, since adapted ones know these labels already.
    """
    base = Forecaster.from_arrays(pooled.arrays(FORECASTER_FILE))
    quick = {
        name: scorer_kind(name).open(pooled)
        for name in base.scorers
        if not scorer_kind(name).reads_source
    }
    tables = []
    for version in old_enough:
        scores = {name: scorer.score_whole(version.metrics, []) for name, scorer in quick.items()}
        stand_in = np.mean(list(scores.values()), axis=0)
        scores = dict.fromkeys(base.scorers, np.asarray(stand_in)) | scores
        tables.append(base.rows(forecast_columns(histories.table(version, risks), scores)))
    rows = np.concatenate(tables)
    times = histories.times[[version.change for version in old_enough]]
    ages = np.repeat(times[-1] - times, list(map(len, tables)))
    fixed = np.concatenate([histories.fixed_within_a_year(version) for version in old_enough])
    labels = Labels(np.arange(len(rows)), fixed, 0.5 ** (ages / _HALF_LIFE), ages)
    # Only what differs between the files of one version can be learned from so few versions.
    logged = np.concatenate(
        [signed_log(table) - signed_log(table).mean(axis=0) for table in tables]
    )
    logged[:, [name.removesuffix("_place") in base.scorers for name in base.features]] = 0
    spreads = logged.std(axis=0) + 1e-3
    penalties = np.full(len(spreads), _PENALTY)
    slopes = fit_offsets(base.log_odds(rows), logged / spreads, labels, penalties)[1:] / spreads
    return replace(
        base,
        weights=base.weights + slopes,
        bias=base.bias - float(signed_log(tables[-1]).mean(axis=0) @ slopes),
    )


def beats_builtin(
    parts: StoredParts,
    ranker: Ranker,
    dataset: Dataset,
    earlier: Sequence[MeasuredVersion],
    later: Sequence[MeasuredVersion],
    blobs: BlobReader,
) -> bool:
    """Whether a forecast trained on the earlier versions wins on every one of the later versions.

    `parts` holds the scorers that were trained on those earlier versions.
    """
    histories, builtin = FileHistories(dataset), load_model(BUILTIN)
    risks, builtin_risks = ranker.risks(dataset.features), builtin.ranker.risks(dataset.features)
    trained = adapt_forecaster(builtin.parts, histories, risks, earlier)
    untouched = Forecaster.from_arrays(builtin.parts.arrays(FORECASTER_FILE))

    def wins_on(version: MeasuredVersion) -> bool:
        rows = spread(len(version.paths), _JUDGED_FILES)
        fixed = histories.fixed_within_a_year(version)[rows]
        labels = Labels(rows, fixed, np.ones(len(rows)), np.zeros(len(rows)))
        tokens = LazyTokens(
            [source_file(blobs, version.paths[at], version.blobs[at]) for at in rows]
        )

        def forecast(scorers: StoredParts, forecaster: Forecaster, risks: np.ndarray) -> np.ndarray:
            scores = {
                name: scorer_kind(name).open(scorers).score_whole(version.metrics[rows], tokens)
                for name in forecaster.scorers
            }
            return forecaster.risks(forecast_columns(histories.table(version, risks)[rows], scores))

        # Files of one folder are often fixed together, so the order of paths makes neighbours.
        contest = Contest(labels, np.argsort(np.argsort(np.array(version.paths)[rows])))
        return can_judge(labels) and contest.ranks_better(
            forecast(parts, trained, risks),
            forecast(builtin.parts, untouched, builtin_risks),
        )

    return all(map(wins_on, later))


def has_both_classes(data: TrainingData) -> bool:
    sides = [data.defective, *([data.changes.defective] if data.changes else [])]
    return all(0 < side.sum() < len(side) for side in sides)


def labelled_versions(
    histories: FileHistories, versions: Sequence[MeasuredVersion]
) -> list[MeasuredVersion]:
    """The versions to learn from. In a young history, the fixes so far stand in for a year's."""
    old_enough = [version for version in versions if histories.has_a_full_year(version)]
    enough = len(old_enough) > 1 and any(
        histories.fixed_within_a_year(version).any() for version in old_enough[-RECENT_VERSIONS:]
    )
    return list(old_enough if enough else versions[: (len(versions) + 1) // 2])[-RECENT_VERSIONS:]
