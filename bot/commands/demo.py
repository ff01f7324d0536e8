"""`faultcast demo`: the main job from end to end, leaving nothing behind."""

import logging
import tempfile
from itertools import islice, pairwise
from pathlib import Path

from faultcast.bot.commands.score import score_range
from faultcast.bot.commands.train import train_repository
from faultcast.bot.report.render.text import render_text
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.git.patches import stream_paths
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.synthetic.made_up import build_history
from faultcast.models.training.options import TrainOptions
from faultcast.syntax.languages.registry import SOURCE_GLOBS

log = logging.getLogger(__name__)

_OPTIONS = TrainOptions(profile="compact", budget=0.3)
_CODE_CHANGES = 3  # scored as one pull request
_SEARCHED_CHANGES = 200


def run_demo(repo: Path | None) -> str:
    with tempfile.TemporaryDirectory(prefix="faultcast-") as scratch:
        notice = ""
        if repo is None:
            repo = Path(scratch, "made-up")
            build_history(repo)
            notice = "This history is made up and its defects are planted: it proves nothing.\n\n"
        base, head = _latest_code_changes(repo)
        model = Path(scratch, "model")
        train_repository(Source(repo, base), model, _OPTIONS)
        log.info("Scoring the latest changes, which the model has not seen, as one pull request.\n")
        return notice + render_text(score_range(repo, base, head, model))


def _latest_code_changes(repo: Path) -> tuple[str, str]:
    """The base and head of the last few changes to production code."""
    with open_workspace(Source(repo)) as workspace:
        repository, scope = workspace.repository, workspace.options.scope
        latest = repository.latest_changes(workspace.until, _SEARCHED_CHANGES, SOURCE_GLOBS)
        production = (
            (base, head)
            for head, base in pairwise(latest)
            for paths in stream_paths(repository, [(head, base)])
            if not all(scope.skip_reason(patch.path) for patch in paths)
        )
        found = list(islice(production, _CODE_CHANGES))
    if not found:
        raise FaultcastError(
            f"{repo} has no recent change to production code. Name a repository with some history."
        )
    return found[-1][0], found[0][1]
