"""`faultcast forecast`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.backtest.address import web_address
from faultcast.bot.report.build import model_info
from faultcast.bot.report.forecast.build import cited, file_forecasts, module_totals, reading_plan
from faultcast.bot.report.forecast.schema import Forecast, RiskyChange, Since
from faultcast.bot.report.schema import Report, TestToRun
from faultcast.bot.workspace.model_choice import model_folder
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.git.records import Change
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.forecast.predicting import Prediction, predict
from faultcast.models.storage.folders import BUILTIN, ModelError
from faultcast.models.storage.loading import Model, load_model

_RISKIEST_CHANGES = 10
_MAX_TESTS = 10


@dataclass(frozen=True)
class ForecastRun:
    """A revision, mined and predicted."""

    workspace: Workspace
    dataset: Dataset
    model: Model
    version: MeasuredVersion
    prediction: Prediction

    def forecast(self, since: str | None = None) -> Forecast:
        changed, release = None, None
        if since is not None:
            numbers = self._changes_after(since)
            changed = self._changed_paths(numbers)
            release = self._since(since, numbers, len(changed))
        plan = reading_plan(self.version, self.prediction, changed)
        files = file_forecasts(self.dataset, self.version, self.prediction, plan, changed)
        return Forecast(
            at=self.workspace.until,
            time=self.dataset.changes[-1].time,
            model=model_info(self.model, self._changes_since_training()),
            files=files,
            plan=plan,
            address=web_address(self.workspace.repository),
            modules=module_totals([file for file in files if file.changed is not False]),
            since=release,
        )

    def _changes_since_training(self) -> int | None:
        commits = self.dataset.history.commits
        last = self.model.manifest.trained_until
        return len(commits) - 1 - commits.index(last) if last in commits else None

    def _changes_after(self, since: str) -> list[int]:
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
        """All are ranked from the mined features, and the riskiest are scored in full."""
        risks = self._mined_risks(numbers)
        highest = sorted(risks, key=risks.__getitem__)[-_RISKIEST_CHANGES:]
        scored = self._score_in_full([self.dataset.changes[number] for number in sorted(highest)])
        riskiest = [
            RiskyChange(
                **dict(cited(change)), risk=report.risk, level=report.level, checks=report.checks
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
        """Of those changes that edit production code."""
        dataset, ranker = self.dataset, self.model.ranker
        risks = {}
        for number in numbers:
            edits = [edit for edit in dataset.history.edits_of(number) if dataset.is_read[edit]]
            if edits and dataset.changes[number].parent:
                features = dataset.features[edits]
                risks[number] = ranker.change_risk(features, ranker.risks(features))
        return risks

    def _score_in_full(self, changes: list[Change]) -> list[tuple[Change, Report]]:
        scoring = Scoring(self.workspace.repository, self.model)
        scored = [
            (change, scoring.report(change.parent or "", change.commit, change.commit))
            for change in changes
        ]
        scoring.save()
        return scored

    def _tests_for(self, scored: list[tuple[Change, Report]]) -> list[TestToRun]:
        """A test weighs more the riskier its changes are, and the earlier they name it."""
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
    """`source.until` is the revision. The model is chosen as for `score`."""
    with open_workspace(source) as workspace:
        repository, until = workspace.repository, workspace.until
        if since is not None and repository.descendants(until, repository.resolve(since)):
            raise FaultcastError(
                f"{since!r} comes after {until[:7]}, the commit of the forecast. Name an earlier "
                "commit with --since, or a later one with --at."
            )
        return run_forecast(workspace, model, use_cache).forecast(since)


def run_forecast(workspace: Workspace, folder: Path | None, use_cache: bool) -> ForecastRun:
    repository, options = workspace.repository, workspace.options
    model = _choose_model(workspace, folder, use_cache)
    dataset = build_dataset(repository, workspace.until, options)
    last = Version(workspace.until, len(dataset.changes) - 1)
    measured = measure_versions(FactStore(repository, options), dataset, [last])
    if not measured:
        raise FaultcastError(
            f"{workspace.until[:10]} holds no production code. Name another commit with --at."
        )
    prediction = predict(model, repository, dataset, measured[0], options.cache)
    return ForecastRun(workspace, dataset, model, measured[0], prediction)


def _choose_model(workspace: Workspace, folder: Path | None, use_cache: bool) -> Model:
    """A model that was trained on later commits knows the fixes that it is to forecast."""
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
