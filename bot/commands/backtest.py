"""`faultcast backtest`."""

import logging
import tempfile
from collections.abc import Mapping
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from faultcast.bot.commands.train import train_repository
from faultcast.bot.report.backtest.address import folder_name, web_address
from faultcast.bot.report.backtest.page import render_html
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.history.rules import read_rules
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import staged
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.file_histories import FileHistories
from faultcast.mining.versions.measuring import measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.backtest.checks import check_record, small_changes
from faultcast.models.backtest.forecast import ForecastRecord, forecast_record, plain_lists
from faultcast.models.backtest.labels import read_truth
from faultcast.models.backtest.replay import Replayer
from faultcast.models.backtest.summary import BacktestSummary, summarise
from faultcast.models.forecast.predicting import predict
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import Model, load_model
from faultcast.models.training.options import TrainOptions

log = logging.getLogger(__name__)

TRAINING_SHARE = 0.6
SUMMARY_FILE = "summary.json"


def backtest_repository(
    source: Source, out: Path, options: TrainOptions, keep_model: Path | None = None
) -> BacktestSummary:
    """Train up to `source.until`, then score and judge the rest of the work branch."""
    with open_workspace(replace(source, until=None)) as today:
        repository = today.repository
        cut = _find_cut(repository, source.until, today.until)
        past = replace(source, until=cut)
        with (
            open_workspace(past) as then,
            staged(out) as stage,
            tempfile.TemporaryDirectory(prefix="faultcast-") as scratch,
        ):
            folder = keep_model or Path(scratch)
            manifest = train_repository(past, folder, options)
            log.info("Reading the later fixes, then scoring each change after the cut.")
            known = build_dataset(repository, cut, then.options)
            dataset = build_dataset(repository, today.until, today.options)
            truth = read_truth(repository, dataset, today.options.scope, len(known.changes) - 1)
            base = load_model(options.start_from or BUILTIN)
            rules = read_rules(repository, cut, then.options.scope)
            replayer = Replayer(
                repository.git_dir, folder, rules, then.settings.fixes, small_changes(truth)
            )
            predictions, checks = replayer.predict(repository, base.ranker, known, truth)
            models = {"faultcast": load_model(folder), "builtin": base}
            records = {
                "checks": check_record(predictions, checks),
                "forecast": _judge_forecast(then, known, today, dataset, models, options.seed),
            }
            settings_changed = then.settings != today.settings
            summary = summarise(predictions, truth, manifest, settings_changed, options.seed)
            summary = summary.model_copy(update=records)
            predictions.write(stage / "predictions.csv")
            (stage / SUMMARY_FILE).write_text(summary.model_dump_json(indent=2) + "\n", "utf-8")
            page = render_html(
                summary, predictions, web_address(repository), folder_name(repository)
            )
            (stage / "report.html").write_text(page, "utf-8")
    log.info(f"Wrote report.html, {SUMMARY_FILE} and predictions.csv to {out}.")
    return summary


def _judge_forecast(
    then: Workspace,
    known: Dataset,
    today: Workspace,
    dataset: Dataset,
    models: Mapping[str, Model],
    seed: int,
) -> ForecastRecord | None:
    """Judges the forecast made at the cut. None unless a year has passed since then."""
    at_cut = Version(then.until, len(known.changes) - 1)
    histories = FileHistories(dataset)
    if not histories.has_a_full_year(at_cut):
        return None
    in_hindsight = measure_versions(FactStore(today.repository, today.options), dataset, [at_cut])
    touched = [
        path
        for version in in_hindsight
        for path in np.array(version.paths)[histories.fixed_within_a_year(version)]
    ]
    [version] = measure_versions(FactStore(then.repository, then.options), known, [at_cut])
    predictions = {
        name: predict(model, then.repository, known, version, then.options.cache)
        for name, model in models.items()
    }
    trained = predictions["faultcast"]
    lists = {name: prediction.risks for name, prediction in predictions.items()}
    lists |= trained.scores | plain_lists(trained.columns)
    return forecast_record(lists, trained.columns["lines"], np.isin(version.paths, touched), seed)


def _find_cut(repository: Repository, revision: str | None, tip: str) -> str:
    line = repository.first_parent_line(tip)
    default = line[max(0, int(TRAINING_SHARE * len(line)) - 1)]
    cut = repository.resolve(revision) if revision else default
    if cut == tip:
        raise FaultcastError(
            f"No change on the default branch is later than the cut, {cut[:10]}, so there is "
            "nothing to score. Name an earlier commit with --cut, or wait for more history."
        )
    if cut not in line:
        before = repository.ancestors(cut)
        nearest = next((commit for commit in reversed(line[:-1]) if commit in before), default)
        raise FaultcastError(
            f"{revision!r} is not on the default branch's first-parent line, so no change follows "
            f"it. Use a commit that is, such as --cut {nearest[:10]}."
        )
    return cut
