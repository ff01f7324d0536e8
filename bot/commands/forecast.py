"""`faultcast forecast`."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.backtest.address import web_address
from faultcast.bot.report.build import model_info
from faultcast.bot.report.forecast.build import cited, file_forecasts, module_totals, reading_plan
from faultcast.bot.report.forecast.schema import Forecast, RiskyChange, Since
from faultcast.bot.report.schema import TestToRun
from faultcast.bot.workspace.cache import cached_model
from faultcast.bot.workspace.opening import Source, Workspace, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.dataset.records import Dataset
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.output import printable
from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import MeasuredVersion, measure_versions
from faultcast.mining.versions.parsing import FactStore
from faultcast.models.forecast.predicting import Prediction, predict
from faultcast.models.storage.folders import BUILTIN, MANIFEST_FILE, ModelError
from faultcast.models.storage.loading import Model, load_model

_RISKIEST_CHANGES = 10
_MAX_TESTS = 10


@dataclass(frozen=True)
class Survey:
    """A revision, mined and predicted."""

    workspace: Workspace
    dataset: Dataset
    model: Model
    version: MeasuredVersion
    prediction: Prediction

    def forecast(self, since: str | None = None) -> Forecast:
        numbers = None if since is None else self._changes_after(since)
        changed = None if numbers is None else self._changed_paths(numbers)
        plan = reading_plan(self.version, self.prediction, changed)
        files = file_forecasts(self.dataset, self.version, self.prediction, plan, changed)
        commits, last = self.dataset.history.commits, self.model.manifest.trained_until
        return Forecast(
            at=self.workspace.until,
            time=self.dataset.changes[-1].time,
            model=model_info(
                self.model, len(commits) - 1 - commits.index(last) if last in commits else None
            ),
            files=files,
            plan=plan,
            address=web_address(self.workspace.repository),
            modules=module_totals([file for file in files if file.changed is not False]),
            since=None
            if since is None or numbers is None
            else self._since(since, numbers, len(changed or ())),
        )

    def _changes_after(self, since: str) -> list[int]:
        before = self.workspace.repository.ancestors(self.workspace.repository.resolve(since))
        changes = enumerate(self.dataset.changes)
        return [at for at, change in changes if change.commit not in before and not change.joins]

    def _changed_paths(self, numbers: list[int]) -> set[str]:
        history = self.dataset.history
        edits = (it for number in numbers for it in history.edits_of(number))
        files = {history.edits.file[it] for it in edits if history.edits.changes_code[it]}
        return {
            path
            for path, file in zip(self.version.paths, self.version.files, strict=True)
            if file in files
        }

    def _since(self, since: str, numbers: list[int], files: int) -> Since:
        """All are ranked from the mined features, and the riskiest are scored in full."""
        dataset, ranker, repository = self.dataset, self.model.ranker, self.workspace.repository
        rows = {
            at: [it for it in dataset.history.edits_of(at) if dataset.is_read[it]] for at in numbers
        }
        risks = {
            at: ranker.change_risk(dataset.features[own], ranker.risks(dataset.features[own]))
            for at, own in rows.items()
            if own and dataset.changes[at].parent
        }
        scoring, riskiest, weights = Scoring(repository, self.model), [], Counter[str]()
        why: dict[str, str] = {}
        for number in sorted(sorted(risks, key=risks.__getitem__)[-_RISKIEST_CHANGES:]):
            change = dataset.changes[number]
            report = scoring.report(change.parent or "", change.commit, change.commit)
            riskiest.append(
                RiskyChange(
                    **dict(cited(change)),
                    risk=report.risk,
                    level=report.level,
                    checks=report.checks,
                )
            )
            for place, test in enumerate(report.tests, 1):
                weights[test.path] += round(1000 * report.risk / place)
                there = f"changed in `{change.commit[:7]}`"
                why.setdefault(test.path, test.why.replace("changes along here", there))
        scoring.save()
        still_there = (
            it for it, _ in weights.most_common() if repository.blobs.find(self.workspace.until, it)
        )
        return Since(
            name=printable(since),
            commit=repository.resolve(since),
            changes=len(risks),
            files=files,
            riskiest=sorted(riskiest, key=lambda change: -change.risk),
            tests=[TestToRun(path=path, why=why[path]) for path in still_there][:_MAX_TESTS],
        )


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
        return make_survey(workspace, model, use_cache).forecast(since)


def make_survey(workspace: Workspace, folder: Path | None, use_cache: bool) -> Survey:
    repository, options = workspace.repository, workspace.options
    model = _choose_model(workspace, folder, use_cache)
    dataset = build_dataset(repository, workspace.until, options)
    last = Version(workspace.until, len(dataset.changes) - 1)
    if not (measured := measure_versions(FactStore(repository, options), dataset, [last])):
        raise FaultcastError(
            f"{workspace.until[:10]} holds no production code. Name another commit with --at."
        )
    prediction = predict(model, repository, dataset, measured[0], options.cache)
    return Survey(workspace, dataset, model, measured[0], prediction)


def _choose_model(workspace: Workspace, folder: Path | None, use_cache: bool) -> Model:
    """A model that was trained on later commits knows the fixes that it is to forecast."""
    repository, cached = workspace.repository, cached_model(workspace.repository)
    model = load_model(
        folder or (cached if use_cache and (cached / MANIFEST_FILE).exists() else BUILTIN)
    )
    last = model.manifest.trained_until
    if last and last != workspace.until and repository.descendants(workspace.until, last):
        if folder:
            raise ModelError(
                f"The model was trained up to {last[:10]}, so it knows what came after "
                f"{workspace.until[:10]}. Forecast that with an older model, or the built-in one."
            )
        return load_model(BUILTIN)
    return model
