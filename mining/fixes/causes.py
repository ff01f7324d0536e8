"""Finds where a text names the cause of a defect: a commit, a pull request or a release."""

import re

from faultcast.mining.fixes.reverts import lasting_commits
from faultcast.mining.git.records import Change

RELEASE_MARK = "@"  # a cause is a commit id, "#12", "!12", or this mark and a release's number
_LONGEST_TEXT = 20_000

_LINK = r"https?://\S+?/"
_COMMIT = rf"(?:(?:commits?|change|patch):? )?(?:{_LINK}commits?/)?(?P<commit>[0-9a-f]{{7,64}})\b"
_PULL = (
    rf"(?:(?:(?:pr |pull request )?(?:{_LINK}pull/|#|gh-)|pr ?)(?P<pull>\d+)"
    rf"|(?:{_LINK}merge_requests/|(?:mr )?!)(?P<merge>\d+))\b"
)
_RELEASE = r"(?:version |release )?v?(?P<release>\d+(?:\.\d+){1,3})\b"
_OPENING = r"[`'\"(\[<]*"
_CAUSE = rf"{_OPENING}(?:{_COMMIT}|{_PULL}|{_RELEASE})"
_TROUBLE = (
    r"\b(?:regress|bug|br(?:eak|oke)|leak|crash|error|issue|problem|typo|mistake|fail|race\b"
    r"|deadlock|overflow|segfault|panic|defect|flaw|oversight|wrong|incorrect|accidental)"
)
_BY = r"[ -](?:(?:back|again|in|\w+ly) )?(?:in|by|with|from|since|of|after):? (?:the )?"
_CLAIMS = (
    rf"\bfixe[sd]:? ?{_OPENING}{_COMMIT}",  # "Fixes #12" names an issue, which is no cause
    rf"\b(?:regress(?:ions?|ed)|broken?|breakage|caused)(?: landed| made)?{_BY}{_CAUSE}",
    rf"{_TROUBLE}[^.]{{0,120}}?\b(?:introduce[sd]?|brought){_BY}{_CAUSE}",
    rf"{_TROUBLE}\w* (?:was )?(?:added|created){_BY}{_CAUSE}",
    rf"(?:^|[.:] |\b(?:this|it) (?:was|got|has been) )introduced{_BY}(?:{_COMMIT}|{_PULL})",
    rf"(?<![\w/]){_CAUSE}[`'\")\]>]*(?: \([^)]{{0,200}}\)+)?,? (?:\w+ly )?"
    rf"(?:broke\b|regressed|(?:introduced|caused) an? (?:\w+ )?{_TROUBLE})",
)
# Every claim holds one of these, and searching for them is much quicker.
_HINT = re.compile(
    r"ixe[sd]:?\s?\W?(?:[Cc]ommit|http|[0-9a-f]{7})|egress|ro(?:ke|duce)|reakage|aused|rought"
    r"|(?:dded|reated)\s(?:in|by|with)\s"
)
_PARAGRAPH_END = re.compile(r"(?<!\bin)(?<!\bby)(?<!:)\n\n")
_DENIAL = re.compile(r"(?:\b(?:not|never|no)|n't)(?: \w+){0,2} $", re.IGNORECASE)


def named_causes(text: str) -> tuple[str, ...]:
    """The causes that the text claims. A mere mention, such as "Follow-up to", claims none."""
    causes = []
    for paragraph in _PARAGRAPH_END.split(text[:_LONGEST_TEXT].replace("\r", "")):
        if _HINT.search(paragraph):
            line = " ".join(paragraph.split())
            found = (match for claim in _CLAIMS for match in re.finditer(claim, line, re.I))
            causes += [_spelled(match) for match in found if not _is_denied(line, match.start())]
    return tuple(dict.fromkeys(causes))


def causes_of(change: Change) -> tuple[str, ...]:
    """The causes that a change's messages name, without those inside the change itself."""
    messages = [change.message, *(merged.message for merged in lasting_commits(change))]
    named = dict.fromkeys(cause for message in messages for cause in named_causes(message))
    inside = [merged.commit for merged in change.merged]
    return tuple(cause for cause in named if not any(own.startswith(cause) for own in inside))


def _is_denied(line: str, start: int) -> bool:
    return bool(_DENIAL.search(line, max(0, start - 40), start))


def _spelled(match: re.Match[str]) -> str:
    marks = {"commit": "", "pull": "#", "merge": "!", "release": RELEASE_MARK}
    found = match.groupdict()
    return next(mark + found[kind].lower() for kind, mark in marks.items() if found.get(kind))
