"""Folds commits into changes."""

import hashlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping

from faultcast.mining.git.log import Commit, log_commits
from faultcast.mining.git.merges import joins_branch
from faultcast.mining.git.process import encode
from faultcast.mining.git.records import Change, MergedCommit
from faultcast.mining.git.repository import Repository

BOT = "bot"  # the author id that all bots share
MAX_DEPTH = 100  # of branches within branches; a deeper one is read as one change


def walk_changes(
    repository: Repository, head: str, after: str | None, mailmap_at: str | None = None
) -> list[Change]:
    """The changes that lead to `head` and that `after` lacks, oldest first.

    Without `mailmap_at`, their authors are left blank.
    """
    listed = log_commits(repository, [head, f"^{after}"] if after else [head])
    commits = {commit.id: commit for commit in listed}
    authors = _author_ids(repository, commits.values(), mailmap_at) if mailmap_at else {}
    return list(_fold_line(head, commits, authors, depth=0))


def walk_as_one(
    repository: Repository, head: str, base: str, mailmap_at: str | None = None
) -> Change:
    """The change that merging `head` into its ancestor `base` would make."""
    revisions = [f"{head}^!"] if head == base else [head, f"^{base}"]
    commits = {commit.id: commit for commit in log_commits(repository, revisions)}
    authors = _author_ids(repository, commits.values(), mailmap_at) if mailmap_at else {}
    return _fold(commits.pop(head), list(commits.values()), authors, base, depth=0)


def _fold_line(
    head: str, unclaimed: dict[str, Commit], authors: Mapping[str, str], depth: int
) -> Iterator[Change]:
    line = []
    cursor: str | None = head
    while cursor in unclaimed:
        commit = unclaimed.pop(cursor)
        line.append(commit)
        cursor = commit.parents[0] if commit.parents else None
    for commit in reversed(line):
        parent = commit.parents[0] if commit.parents else None
        is_merge = len(commit.parents) > 1
        merged = _claim_merged(commit, unclaimed) if is_merge else []
        if is_merge and (depth < MAX_DEPTH or not merged) and joins_branch(commit, merged):
            side = {inner.id: inner for inner in merged}
            for tip in commit.parents[1:]:
                yield from _fold_line(tip, side, authors, depth + 1)
            yield _fold(commit, [], authors, parent, depth, joins=True)
        else:
            yield _fold(commit, merged, authors, parent, depth)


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


def _fold(
    tip: Commit,
    merged: list[Commit],
    authors: Mapping[str, str],
    parent: str | None,
    depth: int,
    joins: bool = False,
) -> Change:
    contact, inner = tip.contact, []
    if merged:
        merged = sorted(merged, key=lambda commit: (commit.time, commit.id))
        writers = [commit for commit in (*merged, tip) if len(commit.parents) < 2] or [tip]
        counts = Counter(authors.get(commit.contact) for commit in writers)
        contact = max(writers, key=lambda commit: counts[authors.get(commit.contact)]).contact
        inner = [MergedCommit(commit.id, commit.message) for commit in merged]
    author = authors.get(contact, "")
    return Change(tip.id, tip.time, author, tip.message, tuple(inner), parent, depth, joins)
