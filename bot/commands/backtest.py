"""`faultcast backtest`."""

import logging
import tempfile
from dataclasses import replace
from pathlib import Path

from faultcast.bot.commands.train import train_repository
from faultcast.bot.report.backtest.address import web_address
from faultcast.bot.report.backtest.page import render_html
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.git.repository import Repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import staged
from faultcast.models.backtest.labels import read_truth
from faultcast.models.backtest.replay import predict
from faultcast.models.backtest.summary import BacktestSummary, summarise
from faultcast.models.scoring.cursor import HistoryCursor
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.training.options import TrainOptions

log = logging.getLogger(__name__)

TRAINING_SHARE = 0.6
SUMMARY_FILE = "summary.json"


def backtest_repository(
    source: Source, out: Path, options: TrainOptions, keep_model: Path | None = None
) -> BacktestSummary:
    """Train up to `source.until`, then score and judge the rest of the default branch."""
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
            model, scope = load_model(folder), then.options.scope
            cursor = HistoryCursor.start(repository, model, scope, cut, then.settings.fixes)
            base = load_model(options.start_from or BUILTIN).ranker
            predictions = predict(cursor, base, known, truth)
            settings_changed = then.settings != today.settings
            summary = summarise(predictions, truth, manifest, settings_changed, options.seed)
            predictions.write(stage / "predictions.csv")
            (stage / SUMMARY_FILE).write_text(summary.model_dump_json(indent=2) + "\n", "utf-8")
            page = render_html(summary, predictions, web_address(repository))
            (stage / "report.html").write_text(page, "utf-8")
    log.info(f"Wrote report.html, {SUMMARY_FILE} and predictions.csv to {out}.")
    return summary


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
