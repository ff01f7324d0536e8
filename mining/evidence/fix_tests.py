"""Finds the tests that came with an earlier fix, and what the change does to them."""

from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.names.test_cases import test_cases, test_names

_MAX_TEST_FILES = 4  # of one fix


def tests_added_to(view: RepositoryView, change: int, path: str) -> frozenset[str]:
    """The names of the tests that an earlier change added to one file."""
    commit = view.timeline.commits[change]
    versions = [view.blobs.find(revision, path) for revision in (f"{commit}^", commit)]
    before, after = (test_names(path, each or b"") for each in view.blobs.read_small(versions))
    return after - before if len(after) > len(before) else frozenset()  # or it only renamed some


def tests_of_fix(view: RepositoryView, fix: int) -> Description | None:
    """Names a test of the fix that the change removes or edits, or else where its tests stand.

    It says nothing if it finds none, since a fix may also extend an old test or add test data.
    """
    paths = [p for p in view.paths_in(fix) if view.scope.skip_reason(p) is SkipReason.TEST]
    commits = view.timeline.commits[view.before - 1], view.head
    for path in paths[:_MAX_TEST_FILES]:
        added, file = tests_added_to(view, fix, path), path.rpartition("/")[2]
        blobs = [view.blobs.find(commit, path) for commit in commits]
        if not (added and all(blobs)):
            continue
        before, after = (test_cases(path, text or b"") for text in view.blobs.read_small(blobs))
        if not (names := [name for name in before if name in added]):
            continue
        if dropped := [name for name in names if name not in after]:
            return described("fix test dropped", masked(dropped[0]), file)
        edited = [name for name in names if before[name].code != after[name].code]
        name = (edited or names)[0]
        place = described("line of file", file, after[name].line)
        if edited:
            return described("fix test edited", masked(name), place)
        if names[1:]:
            return described("fix tests", masked(name), place)
        return described("fix test", masked(name), place)
    return None
