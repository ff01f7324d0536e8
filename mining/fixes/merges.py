"""Finds the pull request's title and branch in the message that a forge wrote for a merge."""

import re
from typing import NamedTuple

_MERGE = re.compile(
    r"Merged? (?:pull request|branch|remote|tag|commit|in |PR |[0-9a-f]{7,} into|[\w./-]*#\d|\")"
    r"|(?:Auto|Rollup) merge of #|Pull request #\d+:"
)
_TITLE_IN_SUBJECT = re.compile(
    r"(?:Merged PR |Pull request #|Merge [\w./-]*#)\d+: *(.+)"  # Azure, Bitbucket Data Center
    r"|Merge pull request '(.+)' \([#!]\d+\) from"  # Gitea
    r'|Merge "(.+)"'  # Gerrit
)
_BRANCH = re.compile(r"(?:#\d+ from [^/\s]+/| - [^:\s]+:| branch '|Merged in | from )([^\s',]+)")
_NOT_TITLES = ("* ", "# ", "#\t", "Conflicts:", "git-svn-id:", "See merge", "Approved-by:")


class MessageParts(NamedTuple):
    subject: str  # of a merge: its pull request's title, or else its branch
    body: str
    branch: str = ""


def is_merge(message: str) -> bool:
    return bool(_MERGE.match(message))


def message_parts(message: str) -> MessageParts:
    subject, _, body = message.strip().partition("\n")
    if not _MERGE.match(subject):
        return MessageParts(subject, body)
    if titled := _TITLE_IN_SUBJECT.match(subject):
        branch = _branch(subject[titled.end(titled.lastindex or 0) :])
        if body.lstrip().startswith("Merge in "):
            branch = _branch(body)
        return MessageParts("".join(titled.groups("")), body, branch)
    title, _, rest = body.strip().partition("\n")
    if title and not title.startswith(_NOT_TITLES):
        return MessageParts(title, rest, _branch(subject))
    return MessageParts(_branch(subject), "")


def split_message(message: str) -> tuple[str, str]:
    """The subject and the body. A merge's subject is its pull request's title, if it has one."""
    parts = message_parts(message)
    return parts.subject, parts.body


def _branch(line: str) -> str:
    found = _BRANCH.search(line, 0, 300)
    return found[1] if found else ""
