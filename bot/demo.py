"""`faultcast demo`: the main job from end to end, leaving nothing behind."""

import logging
import tempfile
from pathlib import Path

from bot.render.text import render_text
from bot.scoring import score_range
from bot.sources import Source, open_source
from bot.training import train_repository
from mining.errors import FaultcastError
from mining.made_up import build_history
from models.options import TrainOptions

log = logging.getLogger(__name__)

_OPTIONS = TrainOptions(profile="compact", budget=0.3)
_JAVA_CHANGES = 3  # scored as one pull request


def run_demo(repo: Path | None) -> str:
    with tempfile.TemporaryDirectory(prefix="faultcast-") as scratch:
        notice = ""
        if repo is None:
            repo = Path(scratch, "made-up")
            build_history(repo)
            notice = "This history is made up and its defects are planted: it proves nothing.\n\n"
        base, head = _latest_java_changes(repo)
        model = Path(scratch, "model")
        train_repository(Source(repo, base), model, _OPTIONS)
        log.info("Scoring the latest changes, which the model has not seen, as one pull request.\n")
        return notice + render_text(score_range(repo, base, head, model))


def _latest_java_changes(repo: Path) -> tuple[str, str]:
    with open_source(Source(repo)) as opened:
        commits = opened.repository.latest_java_changes(opened.until, _JAVA_CHANGES + 1)
    if not commits:
        raise FaultcastError(f"{repo} has no Java files. Name a Java repository.")
    return commits[-1], commits[0]
