"""Folds commits into first-parent changes, and places tags on them."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from faultcast.mining.git.log import Commit, log_commits
from faultcast.mining.git.process import encode
from faultcast.mining.git.records import Change, MergedCommit, Tag
from faultcast.mining.git.repository import Repository

BOT = "bot"  # the author id that all bots share
_UNRELATED = -1  # the position of a commit that shares no history with the branch


@dataclass(frozen=True)
class Walk:
    """Changes, oldest first, and the commit that the first one builds on."""

    parent: str | None
    changes: list[Change]


def walk_changes(repository: Repository, head: str, after: str | None, mailmap_at: str) -> Walk:
    """The first-parent changes that lead to `head` and that `after` lacks."""
    listed = log_commits(repository, [head, f"^{after}"] if after else [head])
    return fold_changes(repository, listed, head, mailmap_at)


def fold_changes(
    repository: Repository, listed: Iterable[Commit], head: str, mailmap_at: str
) -> Walk:
    """The first-parent changes that lead to `head` through the listed commits."""
    commits = {commit.id: commit for commit in listed}
    authors = _author_ids(repository, commits.values(), mailmap_at)
    line = []
    cursor: str | None = head
    while cursor in commits:
        line.append(commit := commits.pop(cursor))
        cursor = commit.parents[0] if commit.parents else None
    changes = [_fold(commit, _claim_merged(commit, commits), authors) for commit in reversed(line)]
    return Walk(cursor, changes)


def walk_as_one(repository: Repository, head: str, base: str, mailmap_at: str) -> Change:
    """The change that merging `head` into its ancestor `base` would make."""
    revisions = [f"{head}^!"] if head == base else [head, f"^{base}"]
    commits = {commit.id: commit for commit in log_commits(repository, revisions)}
    authors = _author_ids(repository, commits.values(), mailmap_at)
    tip = commits.pop(head)
    return _fold(tip, list(commits.values()), authors)


def place_tags(repository: Repository, changes: Sequence[Change]) -> list[Tag]:
    """Put each tag on the change where it meets the branch, unless it is later than the branch."""
    position = {change.commit: index for index, change in enumerate(changes)}
    position |= {inner.commit: i for i, change in enumerate(changes) for inner in change.merged}
    listing = repository.origin.git(
        "for-each-ref", "--format=%(refname:strip=2) %(objectname)^{commit}", "refs/tags"
    )
    if not listing:
        return []
    names, targets = zip(*(line.split(" ") for line in listing.split("\n")), strict=True)
    found = repository.git("cat-file", "--batch-check", stdin="\n".join(targets).encode())
    tagged = {
        name: line.split()[0]
        for name, line in zip(names, found.split("\n"), strict=True)
        if not line.endswith("missing")
    }
    head = changes[-1]
    side_branches = repository.git(
        *("rev-list", "--topo-order", "--reverse", "--timestamp", "--parents", "--stdin"),
        stdin="\n".join([*tagged.values(), f"^{head.commit}\n"]).encode(),
    )
    late = set()
    for line in side_branches.splitlines():
        time, commit, *parents = line.split()
        if head.commit not in parents and all(parent in position for parent in parents):
            position[commit] = max((position[parent] for parent in parents), default=_UNRELATED)
        if int(time) > head.time:
            late.add(commit)
    return [
        Tag(name, position[commit])
        for name, commit in tagged.items()
        if position.get(commit, _UNRELATED) != _UNRELATED and commit not in late
    ]


def _author_ids(repository: Repository, commits: Iterable[Commit], at: str) -> dict[str, str]:
    contacts = sorted({commit.contact for commit in commits})
    mapped = repository.git(
        *("-c", f"mailmap.blob={at}:.mailmap", "check-mailmap", "--stdin"),
        stdin=encode("".join(f"{contact}\n" for contact in contacts)),
    )
    return dict(zip(contacts, map(_opaque_id, mapped.split("\n")), strict=False))


def _opaque_id(contact: str) -> str:
    if "[bot]" in contact:
        return BOT
    email = contact.rpartition("<")[2].removesuffix(">")
    return hashlib.sha256(encode((email or contact).lower())).hexdigest()[:12]


def _claim_merged(merge: Commit, unclaimed: dict[str, Commit]) -> list[Commit]:
    merged = []
    pending = merge.parents[1:]
    while pending:
        if commit := unclaimed.pop(pending.pop(), None):
            merged.append(commit)
            pending += commit.parents
    return merged


def _fold(tip: Commit, merged: list[Commit], authors: dict[str, str]) -> Change:
    merged = sorted(merged, key=lambda commit: (commit.time, commit.id))
    writers = [commit for commit in (*merged, tip) if len(commit.parents) < 2] or [tip]
    [(author, _)] = Counter(authors[commit.contact] for commit in writers).most_common(1)
    inner = tuple(MergedCommit(commit.id, commit.message) for commit in merged)
    return Change(tip.id, tip.time, author, tip.message, inner)
