"""`faultcast score`: from two revisions to a report."""

from pathlib import Path

from faultcast.bot.report.build import file_reports, missing_companions, skipped_files
from faultcast.bot.report.schema import ModelInfo, Report
from faultcast.bot.settings.reading import read_settings
from faultcast.bot.workspace.cache import cached_model
from faultcast.mining.git.patches import changed_paths
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.languages.skipping import SkipReason
from faultcast.mining.support.errors import FaultcastError
from faultcast.models.scoring.cursor import HistoryCursor
from faultcast.models.storage.folders import BUILTIN, MANIFEST_FILE
from faultcast.models.storage.loading import load_model


def score_range(
    repo: Path, base: str | None, head: str, model: Path | None, use_cache: bool = False
) -> Report:
    """With no `model`, the one in the cache is used if `use_cache`, and else the built-in one."""
    with open_repository(repo) as repository:
        head_commit = repository.resolve(head)
        base_commit = repository.resolve(base) if base else repository.default_base()
        if model is None and use_cache and (cached_model(repository) / MANIFEST_FILE).exists():
            model = cached_model(repository)
        return _score(repository, base_commit, head_commit, model or BUILTIN)


def _score(repository: Repository, base_tip: str, head: str, model_folder: Path) -> Report:
    base = repository.merge_base(base_tip, head)
    if base is None:
        raise FaultcastError(
            f"{base_tip[:10]} and {head[:10]} share no history, so there is no change to score. "
            "Name the branch that the change started from with --base."
        )
    settings = read_settings(repository, base_tip)
    scope, model = settings.scope(), load_model(model_folder)
    cursor = HistoryCursor.start(repository, model, scope, base, settings.fixes)
    walk = cursor.walk_to(base)
    levels = cursor.catch_up(walk)
    traced = cursor.read_pull_request(base, head)
    assessment = cursor.assessor.assess(traced)
    skipped = skipped_files(traced, scope, changed_paths(repository, base, head))
    manifest = model.manifest
    return Report(
        base=base,
        head=head,
        risk=assessment.risk,
        level=levels.level(assessment.risk),
        usual_risk=levels.usual,
        model=ModelInfo(
            kind=manifest.kind,
            trained_until=manifest.trained_until,
            trained_until_time=manifest.trained_until_time,
            changes_since=len(walk.changes) if model.trained else None,
            validation=manifest.validation,
        ),
        files=file_reports(model, cursor.reader.history, traced, assessment, levels),
        skipped=skipped,
        tests_changed=any(file.reason is SkipReason.TEST for file in skipped),
        missing_companions=missing_companions(cursor.reader.history, traced, assessment),
    )
