"""`faultcast hook`: the commit that git is about to make."""

from pathlib import Path

from faultcast.bot.commands.score import score_range
from faultcast.bot.report.schema import Report
from faultcast.mining.git.repository import open_repository


def score_commit(repo: Path, model: Path | None) -> Report | None:
    """None for a merge, whose index holds the other branch's work."""
    with open_repository(repo) as repository:
        if repository.origin.find("MERGE_HEAD"):
            return None
    return score_range(repo, "HEAD", None, model, use_cache=True, staged=True)
