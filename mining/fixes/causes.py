"""Finds where a text names the cause of a defect: a commit, pull request, issue or release."""

import re

from faultcast.mining.fixes.reverts import lasting_commits
from faultcast.mining.fixes.vocabulary import FAILURES, REPAIRS, SYMPTOMS
from faultcast.mining.fixes.words import TermFinder
from faultcast.mining.git.records import Change

# A cause is a commit id, "#12", "!12", "SHOP-12", or this mark and a release's number.
RELEASE_MARK = "@"
_LONGEST_TEXT = 20_000

_LINK = r"https?://\S+?/"
_COMMIT = rf"(?:(?:commits?|change|patch):? )?(?:{_LINK}commits?/)?(?P<commit>[0-9a-f]{{7,64}})\b"
_PULL = (
    rf"(?:(?:(?:pr |pull request )?(?:{_LINK}pull/|#|gh-)|pr ?)(?P<pull>\d+)"
    rf"|(?:{_LINK}merge_requests/|(?:mr )?!)(?P<merge>\d+))\b"
)
_RELEASE = r"(?:version |release )?v?(?P<release>\d+(?:\.\d+){1,3})\b"
_KEY = rf"(?:{_LINK}browse/)?(?P<key>(?-i:[A-Z][A-Z0-9]+)-\d+)\b(?![-.]\d)"
_OPENING = r"[`'\"(\[<{]*"
_CAUSE = rf"{_OPENING}(?:{_COMMIT}|{_PULL}|{_KEY}|{_RELEASE})"
_TROUBLE = (
    r"\b(?:regress|bug|break|broken?\b|leak|crash|error|issue|problem|typo|mistake|fail|race\b"
    r"|deadlock|overflow|segfault|panic|defect|flaw|oversight|wrong|incorrect|accidental)"
)
_BY = r"[ -](?:(?:back|again|in|\w+ly) )?(?:in|by|with|from|since|of|after):? (?:the )?"
# In "a crash in the new parser of dates introduced in 1a2b3c4", the parser may be what was
# introduced. So the trouble must stand near the verb, unless a comma, a bracket or "was" ties
# the verb to the whole clause, or the noun is one that is usually said to be introduced.
_ABOUT_TROUBLE = (
    rf"(?:{_TROUBLE}\w{{0,4}}(?: [^ .,]+){{0,4}}? "
    rf"|{_TROUBLE}[^.]{{0,120}}?(?:, |\(|\b(?:was|were|got|is|been) )(?:\w+ly )?"
    r"|\b(?:regression|bug)s?\b[^.]{0,120}?)"
)
# Each claim stands under the verbs that it needs, which are much quicker to look for.
_CLAIMS = {
    # "Fixes #12" names a report and no cause. So does a link to a comment on a commit.
    ("fixe",): rf"\bfixe[sd]:? ?{_OPENING}{_COMMIT}(?!#commitcomment|#r\d)",
    ("regress", "broke", "breakage", "caused"): (
        rf"\b(?:regress(?:ions?|ed)|broken?|breakage|caused)(?: landed| made)?{_BY}{_CAUSE}"
    ),
    ("introduce", "brought"): rf"{_ABOUT_TROUBLE}\b(?:introduce[sd]?|brought){_BY}{_CAUSE}",
    ("added", "created"): rf"{_TROUBLE}\w* (?:was )?(?:added|created){_BY}{_CAUSE}",
    ("broke", "regressed", "introduced a", "caused a"): (
        rf"(?<![\w/]){_CAUSE}[`'\")\]>]*(?: \([^)]{{0,200}}\)+)?,? (?:\w+ly )?"
        rf"(?:broke\b|regressed|(?:introduced|caused) an? (?:\w+ )?{_TROUBLE})"
    ),
}
# This is also said of a function that is being removed, so the subject must tell of trouble.
_BARE_CLAIM = (
    rf"(?:^|[.:] |\b(?:this|it) (?:was|got|has been) )introduced{_BY}(?:{_COMMIT}|{_PULL}|{_KEY})"
)
# Every claim holds one of these: a verb with an id or a number soon after it, or an active verb.
_HINT = re.compile(
    r"ixe[sd]:?\s?\W?(?:[Cc]ommit|http|[0-9a-f]{7})"
    r"|(?:egress|roke|reakage|aused|ntroduce|rought|(?:dded|reated)\s(?:in|by|with)\b)"
    r"[\s\S]{0,60}?(?:\d|http)|roke\b|egressed|(?:ntroduced|aused)\s+an?\s"
)
_SIGNS_OF_A_FIX = TermFinder(REPAIRS | FAILURES | SYMPTOMS | {"missing", "should", "must"})
_PARAGRAPH_END = re.compile(r"(?<!\bin)(?<!\bby)(?<!:)\n\n")
_DENIAL = re.compile(r"(?:\b(?:not|never|no)|n't)(?: \w+){0,2} $", re.IGNORECASE)


def named_causes(text: str) -> tuple[str, ...]:
    """The causes that the text claims. A mere mention, such as "Follow-up to", claims none."""
    causes, text = [], text[:_LONGEST_TEXT].replace("\r", "")
    for paragraph in filter(_HINT.search, _PARAGRAPH_END.split(text) if _HINT.search(text) else ()):
        line = " ".join(paragraph.split())
        lower = line.lower()
        claims = [claim for verbs, claim in _CLAIMS.items() if any(verb in lower for verb in verbs)]
        if "introduced" in lower and _tells_of_trouble(text.lstrip().partition("\n")[0]):
            claims.append(_BARE_CLAIM)
        found = (match for claim in claims for match in re.finditer(claim, line, re.I))
        causes += [_spelled(match) for match in found if not _is_denied(line, match.start())]
    return tuple(dict.fromkeys(causes))


def causes_of(change: Change) -> tuple[str, ...]:
    """The causes that a change's messages name, without those inside the change itself."""
    messages = [change.message, *(merged.message for merged in lasting_commits(change))]
    named = dict.fromkeys(cause for message in messages for cause in named_causes(message))
    inside = [merged.commit for merged in change.merged]
    return tuple(cause for cause in named if not any(own.startswith(cause) for own in inside))


def _tells_of_trouble(text: str) -> bool:
    return bool(re.search(_TROUBLE, text, re.I) or _SIGNS_OF_A_FIX.find(text))


def _is_denied(line: str, start: int) -> bool:
    return bool(_DENIAL.search(line, max(0, start - 40), start))


def _spelled(match: re.Match[str]) -> str:
    marks = {"commit": "", "pull": "#", "merge": "!", "release": RELEASE_MARK}
    found = match.groupdict()
    return found.get("key") or next(
        mark + found[kind].lower() for kind, mark in marks.items() if found.get(kind)
    )
