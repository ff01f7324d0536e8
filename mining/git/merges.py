"""Tells the merge of one piece of work from that of a long-lived branch.

A pull request is one change, and its commits only mend each other. A release branch, `develop` or
the trunk that `git pull` brings in holds many changes, each of which must be read on its own.
"""

import re
from collections.abc import Sequence

from faultcast.mining.git.log import Commit
from faultcast.mining.support.times import DAY

_PULL_REQUEST_SUBJECT = re.compile(
    r"Merge pull request|Merged PR |Merged in |Pull request #|Auto merge of #|Merge #\d"
    r"|[^\n]*\([#!]\d+\)$",
    re.MULTILINE,
)
_BRANCH = re.compile(r"\A[^\n]*?(?: from [^/:\s]+[/:]|(?:branch|tag)(?:es)? '|Merged in )([^\s']+)")
_LOOSE_BRANCH = re.compile(r"\AMerged? (?:from )?['\"]?([\w./-]+)")
_RELEASE_LINE = re.compile(
    r"(?:origin/|upstream/)?(?:develop(?:ment)?|next|stable|staging|integration|rel/.+"
    r"|(?:release|maint(?:enance)?|support|stable|lts)s?(?:[-_/.].*|\d.*)?"
    r"|(?:[a-z]+[-_/])?v?\d+(?:[._](?:\d+|x))*[._]x|(?:branch[-_])?v?\d+(?:[._]\d+)+|v\d+)",
    re.IGNORECASE,
)
_TRUNK = re.compile(r"(?:[\w.-]+/)*(?:main|master|trunk|dev)")
_TAG = re.compile(r"Merge tag ")
# With this many commits, or half as many over this long, a branch is more than one piece of work.
_MANY_COMMITS, _LONG_TIME = 6, 30 * DAY
_MANY_IN_PULL_REQUEST, _LONG_FOR_PULL_REQUEST = 40, 90 * DAY


def joins_branch(merge: Commit, brought: Sequence[Commit]) -> bool:
    """Whether a merge joins a long-lived branch. `brought` are the commits that it adds."""
    if not brought:
        return True  # its other side is in the history already
    named = _BRANCH.match(merge.message) or _LOOSE_BRANCH.match(merge.message)
    branch = named[1] if named else ""
    pulls = sum(map(_is_pull_request, brought))
    if _is_pull_request(merge):
        # A fork's own `main` is an ordinary pull request.
        is_named = len(brought) > 1 and _RELEASE_LINE.fullmatch(branch)
        return (
            bool(is_named)
            or pulls > 1
            or _is_long(brought, _MANY_IN_PULL_REQUEST, _LONG_FOR_PULL_REQUEST)
        )
    is_named = (
        _RELEASE_LINE.fullmatch(branch) or _TRUNK.fullmatch(branch) or _TAG.match(merge.message)
    )
    return bool(is_named) or pulls > 0 or _is_long(brought, _MANY_COMMITS, _LONG_TIME)


def _is_pull_request(commit: Commit) -> bool:
    is_from_gitlab = "\nSee merge request " in f"\n{commit.message}"
    return is_from_gitlab or bool(_PULL_REQUEST_SUBJECT.match(commit.message))


def _is_long(commits: Sequence[Commit], many: int, seconds: int) -> bool:
    times = [commit.time for commit in commits if len(commit.parents) < 2]
    return len(times) >= many or (2 * len(times) >= many and max(times) - min(times) > seconds)
