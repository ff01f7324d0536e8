"""`faultcast forecast`."""

from collections import Counter
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path

from msgspec import Struct

from faultcast.bot.commands.past_changes import all_checks, as_of, score_changes
from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.backtest.address import folder_name, web_address
from faultcast.bot.report.build import model_info
from faultcast.bot.report.forecast.build import cited, file_forecasts, module_totals
from faultcast.bot.report.forecast.plan import FunctionForecast
from faultcast.bot.report.forecast.schema import Forecast, RiskyChange, Since
from faultcast.bot.report.schema import Report, TestToRun
from faultcast.bot.workspace.model_choice import model_folder
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.records import Change
from faultcast.mining.history.rules import read_rules
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.file_results import FileResults
from faultcast.mining.versions.functions import functions_of, outline_reader
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import CHANGES_FOR_PARSING_AHEAD, FactStore, facts_reader
from faultcast.models.forecast.predicting import Prediction, predict, source_readers
from faultcast.models.storage.folders import BUILTIN, ModelError
from faultcast.models.storage.loading import Model, load_model

_RISKIEST_CHANGES = 10
_MAX_CHECKS = 3
_MAX_TESTS = 10


class ForecastRun(Struct, frozen=True):
    """A revision, mined and predicted."""

    workspace: Workspace
    dataset: Dataset
    model: Model
    version: MeasuredVersion
    prediction: Prediction

    def forecast(self, since: str | None = None) -> Forecast:
        changed, release = None, None
        if since is not None:
            numbers = self.changes_after(since)
            changed = self._changed_paths(numbers)
            release = self._since(since, numbers, len(changed))
        repository, version = self.workspace.repository, self.version
        functions = functions_of(repository, self.dataset, version, self.workspace.options.cache)
        commits = self.dataset.history.commits
        by_function = FunctionForecast(functions, self.prediction, version.paths, commits)
        plan = by_function.plan(changed)
        files = file_forecasts(self.dataset, self.version, self.prediction, plan, changed)
        return Forecast(
            at=self.workspace.until,
            time=self.dataset.changes[-1].time,
            model=model_info(self.model, commits),
            files=files,
            plan=plan,
            address=web_address(repository),
            name=folder_name(repository),
            functions_by_file=by_function.by_file(),
            modules=module_totals([file for file in files if file.changed is not False]),
            since=release,
        )

    def changes_after(self, since: str) -> list[int]:
        """The numbers of the changes that the revision `since` lacks."""
        repository = self.workspace.repository
        before = repository.ancestors(repository.resolve(since))
        return [
            number
            for number, change in enumerate(self.dataset.changes)
            if change.commit not in before and not change.joins
        ]

    def _changed_paths(self, numbers: list[int]) -> set[str]:
        history = self.dataset.history
        edits = (edit for number in numbers for edit in history.edits_of(number))
        files = {history.edits.file[edit] for edit in edits if history.edits.changes_code[edit]}
        return {
            path
            for path, file in zip(self.version.paths, self.version.files, strict=True)
            if file in files
        }

    def _since(self, since: str, numbers: list[int], files: int) -> Since:
        """The view before a release. Only the riskiest changes are scored in full."""
        risks = self._mined_risks(numbers)
        highest = sorted(risks, key=risks.__getitem__)[-_RISKIEST_CHANGES:]
        repository, until = self.workspace.repository, self.workspace.until
        changes = [self.dataset.changes[number] for number in sorted(highest)]
        reports = score_changes(Scoring(repository, self.model), changes)
        scored = [(change, reports[change.commit]) for change in changes]
        riskiest = [
            RiskyChange(
                **dict(cited(change)),
                risk=report.risk,
                level=report.level,
                checks=as_of(repository, all_checks(report)[:_MAX_CHECKS], change.commit, until),
            )
            for change, report in scored
        ]
        return Since(
            name=printable(since),
            commit=self.workspace.repository.resolve(since),
            changes=len(risks),
            files=files,
            riskiest=sorted(riskiest, key=lambda change: -change.risk),
            tests=self._tests_for(scored),
        )

    def _mined_risks(self, numbers: list[int]) -> dict[int, float]:
        """The risk of each given change that edits production code."""
        dataset, ranker = self.dataset, self.model.ranker
        risks = {}
        for number in numbers:
            edits = [edit for edit in dataset.history.edits_of(number) if dataset.is_read[edit]]
            if edits and dataset.changes[number].parent:
                features = dataset.features[edits]
                risks[number] = ranker.change_risk(features, ranker.risks(features))
        return risks

    def _tests_for(self, scored: list[tuple[Change, Report]]) -> list[TestToRun]:
        """The tests that the changes name. Those of risky changes come first."""
        weights = Counter[str]()
        why: dict[str, str] = {}
        for change, report in scored:
            there = f"changed in `{change.commit[:7]}`"
            for place, test in enumerate(report.tests, 1):
                weights[test.path] += round(1000 * report.risk / place)
                why.setdefault(test.path, test.why.replace("changes along here", there))
        find = self.workspace.repository.blobs.find
        still_there = [
            path for path, _ in weights.most_common() if find(self.workspace.until, path)
        ]
        return [TestToRun(path=path, why=why[path]) for path in still_there[:_MAX_TESTS]]


def forecast_repository(
    source: Source, since: str | None, model: Path | None, use_cache: bool = False
) -> Forecast:
    """The forecast at the revision `source.until`. The model is chosen as for `score`."""
    with open_workspace(source) as workspace:
        check_since(workspace, since)
        return run_forecast(workspace, model, use_cache).forecast(since)


def check_since(workspace: Workspace, since: str | None) -> None:
    repository, until = workspace.repository, workspace.until
    if since is not None and repository.descendants(until, repository.resolve(since)):
        raise FaultcastError(
            f"{since!r} comes after {until[:7]}, the commit of the forecast. Name an earlier "
            "commit with --since, or a later one with --at."
        )


def run_forecast(workspace: Workspace, folder: Path | None, use_cache: bool) -> ForecastRun:
    repository, options = workspace.repository, workspace.options
    model = choose_model(workspace, folder, use_cache)
    dataset = build_dataset(
        repository, workspace.until, options, partial(_reading_files, workspace, model)
    )
    last = Version(workspace.until, len(dataset.changes) - 1)
    measured = measure_versions(FactStore(repository, options), dataset, [last])
    if not measured:
        raise FaultcastError(
            f"{workspace.until[:10]} holds no production code. Name another commit with --at."
        )
    prediction = predict(model, repository, dataset, measured[0], options.cache)
    return ForecastRun(workspace, dataset, model, measured[0], prediction)


def _reading_files(
    workspace: Workspace, model: Model, changes: list[Change], unread: list[Change]
) -> AbstractContextManager[None]:
    """While a long history is read, other cores read the files of its last version."""
    if len(unread) < CHANGES_FOR_PARSING_AHEAD:
        return nullcontext()
    repository, options = workspace.repository, workspace.options
    scope = read_rules(repository, workspace.until, options.scope, options.cache).scope
    files = repository.files_at(workspace.until).items()
    paths = {blob: path for path, blob in files if not scope.skip_reason(path)}
    readers = [facts_reader(), outline_reader(), *source_readers(model)]
    return FileResults(repository, options.cache).reading_ahead(readers, paths)


def choose_model(workspace: Workspace, folder: Path | None, use_cache: bool) -> Model:
    """Loads the model. One that was trained on later commits knows the answers, and is not used."""
    repository = workspace.repository
    model = load_model(model_folder(repository, folder, use_cache))
    last = model.manifest.trained_until
    if last and last != workspace.until and repository.descendants(workspace.until, last):
        if folder:
            raise ModelError(
                f"The model was trained up to {last[:10]}, so it knows what came after "
                f"{workspace.until[:10]}. Forecast that with an older model, or the built-in one."
            )
        return load_model(BUILTIN)
    return model
