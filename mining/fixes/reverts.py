"""Finds what a change reverts, be it a commit of its own or one that a merge brought in."""

import re

from faultcast.mining.fixes.headings import read_heading
from faultcast.mining.fixes.merges import is_merge, split_message
from faultcast.mining.git.records import Change, MergedCommit

_ID = r"[0-9a-f]{7,64}\b"
_REVERT = re.compile(r"(?:revert(?:s|ed|ing)?\b\W*)+", re.IGNORECASE)
_UNDOING = re.compile(r"\b(?:revert|back(?:ed|ing)? ?out|roll(?:ed)? ?back|undo)", re.IGNORECASE)
_REDOING = re.compile(r"re-?(?:land|appl)|revert\^2|roll forward|.* again$", re.IGNORECASE)
_NAMED = re.compile(rf"\b[Rr]evert(?:s|ed)?\s+(?:commits?\s+)?`?({_ID}(?:(?:,|,? and)\s+{_ID})*)")
_GITS_LINE = re.compile(rf"^This reverts\s+commit\s+({_ID})", re.MULTILINE)
_SQUASHED = re.compile(r"^(?:\* |Squashed commit)", re.MULTILINE)
_PULL = re.compile(r"^(?:Reverts [\w./-]*|This reverts merge request )([#!]\d+)", re.MULTILINE)


def is_revert(subject: str) -> bool:
    """Whether the subject announces a revert. Two in a row put the change back."""
    if "evert" not in subject and "EVERT" not in subject:
        return False
    heading = read_heading(subject)
    found = _REVERT.match(heading.sentence)
    opening = f"{heading.labels} {found[0] if found else ''}"
    return opening.lower().count("revert") % 2 == 1 and not _REDOING.match(heading.sentence)


def reverted_commits(message: str) -> tuple[str, ...]:
    """The ids that a revert names. A revert among a squashed branch's commits undoes no change."""
    if "evert" not in message:
        return ()
    subject, body = split_message(message)
    if is_revert(subject):
        named = " ".join(_NAMED.findall(f"{subject}\n{body}"))
        return tuple(dict.fromkeys(re.findall(_ID, named)))
    sentence = read_heading(subject).sentence
    if _REVERT.match(sentence) or _REDOING.match(sentence):
        return ()
    own_text = body if _UNDOING.search(subject) else _SQUASHED.split(body, 1)[0]
    return tuple(_GITS_LINE.findall(own_text))


def reverted_by(change: Change) -> tuple[str, ...]:
    """The earlier commits that a change undoes, or else the pull request that it names."""
    if not change.merged and "evert" not in change.message:
        return ()
    lasting = lasting_commits(change)
    inside = [merged.commit for merged in change.merged]
    ids = dict.fromkeys(
        reverted
        for message in (change.message, *(merged.message for merged in lasting))
        for reverted in reverted_commits(message)
        if not any(commit.startswith(reverted) for commit in inside)
    )
    if ids or "everts " not in change.message:
        return tuple(ids)
    subject, body = split_message(change.message)
    return tuple(_PULL.findall(body)) if is_revert(subject) else ()


def lasting_commits(change: Change) -> list[MergedCommit]:
    """The merged commits, without merges and without pairs in which one reverts the other."""
    left = list(change.merged)
    for revert in reversed([merged for merged in left if "This reverts" in merged.message]):
        named = tuple(_GITS_LINE.findall(revert.message))
        subject = split_message(revert.message)[0]
        # A rebase gives the reverted commit a new id, but its subject stays.
        undone = [
            other
            for other in left
            if other.commit.startswith(named)
            or subject == 'Revert "{}"'.format(other.message.partition("\n")[0])
        ]
        if undone and revert in left:
            left = [other for other in left if other is not revert and other not in undone]
    return [merged for merged in left if not is_merge(merged.message)]
