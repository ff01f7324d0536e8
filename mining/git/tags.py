"""Places tags on a history."""

from collections.abc import Sequence

from faultcast.mining.git.records import Change, Tag
from faultcast.mining.git.repository import Repository

_UNRELATED = -1  # the position of a commit that shares no history with the branch


def place_tags(repository: Repository, changes: Sequence[Change]) -> list[Tag]:
    """Put each tag on the change where it meets the branch, unless it is later than the branch."""
    position, on_line = {}, 0
    for change in changes:
        position[change.commit] = on_line
        position |= {inner.commit: on_line for inner in change.merged}
        on_line += not change.depth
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
