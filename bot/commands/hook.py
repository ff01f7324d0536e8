"""`faultcast hook`: the commit that git is about to make."""

import os
from pathlib import Path

from faultcast.bot.commands.score import score_range
from faultcast.bot.report.schema import Report
from faultcast.mining.git.repository import open_repository
from faultcast.mining.git.uncommitted import uncommitted_tree


def score_commit(repo: Path, model: Path | None) -> Report | None:
    """None if nothing is staged, and for a merge, whose index holds the other branch's work."""
    start, end = (os.environ.get(f"PRE_COMMIT_{side}_REF") for side in ("FROM", "TO"))
    if start and end:  # `pre-commit run --from-ref A --to-ref B` names a range, and stages nothing
        return score_range(repo, start, end, model, use_cache=True)
    with open_repository(repo, needs_history=False) as repository:
        head, merged = map(repository.origin.find, ("HEAD", "MERGE_HEAD"))
        if merged or not uncommitted_tree(repository, head, staged=True):
            return None
    return score_range(repo, "HEAD", None, model, use_cache=True, staged=True)
