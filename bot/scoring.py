"""`faultcast score`: from two revisions to a report."""

from pathlib import Path

from bot.cache import cached_model
from bot.findings import file_reports, missing_companions, skipped_files
from bot.report import ModelInfo, Report
from bot.settings import SETTINGS_PATH, parse_settings
from mining.errors import FaultcastError
from mining.git.patches import changed_paths
from mining.git.repository import Repository, open_repository
from models.assessment import assess
from models.catch_up import Follower
from models.loading import load_model
from models.store import BUILTIN, MANIFEST_FILE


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
    settings = parse_settings(repository.read_file(base_tip, SETTINGS_PATH))
    scope, model = settings.scope(), load_model(model_folder)
    follower = Follower.start(repository, model, scope, base, settings.fixes)
    walk = follower.walk_to(base)
    levels = follower.catch_up(walk)
    step = follower.read_pull_request(base, head)
    assessment = assess(model, repository.blobs, step)
    skipped = skipped_files(step, scope, changed_paths(repository, base, head))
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
            changes_since=len(walk.changes) if model.local else None,
            validation=manifest.validation,
        ),
        files=file_reports(model, repository.blobs, step, assessment, levels),
        skipped=skipped,
        tests_changed=any(file.reason == "test" for file in skipped),
        missing_companions=missing_companions(model.summary, step, assessment),
    )
