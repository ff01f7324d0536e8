"""Whatever its branches did, a version holds the files that git has there."""

from hypothesis import example, given, settings
from hypothesis import strategies as st

from faultcast.mining.versions.choosing import Version
from faultcast.mining.versions.measuring import _last_edits
from tests.history.histories import fields, java, mine
from tests.support.repo import RepoBuilder

PATHS = [f"{name}.java" for name in "ABC"]
# Each path holds one of a few unlike texts, in one of two editions, or nothing.
trees = st.lists(st.none() | st.tuples(st.integers(0, 2), st.booleans()), min_size=3, max_size=3)
steps = st.tuples(st.sampled_from(["main", "release-1", "main merges", "release-1 merges"]), trees)


def put(repo, tree):
    for path, text in zip(PATHS, tree, strict=True):
        (repo.path / path).unlink(missing_ok=True)
        if text:
            (repo.path / path).write_text(
                java(*fields(*range(100 * text[0], 100 * text[0] + 9 + text[1])))
            )


BOTH, EDITED = [(0, False), (1, False), None], [(0, False), (1, True), None]


@settings(max_examples=8)
@example(
    [("main", BOTH), ("release-1", [None, BOTH[0], None]), ("main merges", BOTH), ("main", EDITED)],
    EDITED,
)
@given(st.lists(steps, min_size=4, max_size=8), trees)
def test_versions_agree_with_git(tmp_path_factory, history, last):
    repo = RepoBuilder(tmp_path_factory.mktemp("trees"))
    repo.commit("Start", {"A.java": java(*fields(*range(9))), "Z.java": java(name="Z")})
    repo.git("branch", "release-1")
    for step, tree in [*history, ("main merges", last)]:
        branch, _, merges = step.partition(" ")
        repo.git("switch", "-q", branch)
        other = "main" if branch != "main" else "release-1"
        if merges:
            repo.git("merge", "-q", "--no-ff", "--no-commit", "-s", "ours", other)
        put(repo, tree)
        repo.commit(f"Merge branch '{other}'" if merges else "Work")
    dataset = mine(repo.path)
    versions = [Version("", at) for at, change in enumerate(dataset.changes) if not change.depth]
    for version, edits in zip(versions, _last_edits(dataset, versions), strict=True):
        listed = repo.git(
            "ls-tree", "--format=%(path) %(objectname)", dataset.changes[version.change].commit
        )
        assert [f"{dataset.paths[it]} {dataset.blobs[it]}" for it in edits] == listed.splitlines()
