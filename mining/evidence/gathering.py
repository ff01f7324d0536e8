"""Gathers the record of one change from the comparison of its files and from the history."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec.structs import replace

from faultcast.mining.evidence.fix_tests import tests_of_fix
from faultcast.mining.evidence.mentions import edited_names
from faultcast.mining.evidence.pasts import Pasts
from faultcast.mining.evidence.record import (
    ChangeEvidence,
    FileEvidence,
    FixOrigin,
    MissingCompanion,
    TestToRun,
    Tie,
)
from faultcast.mining.evidence.tests import (
    FILES_WITH_TESTS,
    FunctionEvidence,
    is_usually_tested,
    tests_to_run,
)
from faultcast.mining.history.reading import TracedChange
from faultcast.mining.timeline.repository_view import RepositoryView
from faultcast.mining.usage.change import ChangedCode
from faultcast.mining.usage.reliance import with_users
from faultcast.syntax.differences.records import Comparison, Difference, Kind
from faultcast.syntax.languages.registry import stem_of
from faultcast.syntax.languages.skipping import SkipReason

_FILES_WITH_COMPANIONS = 5
_MAX_FIXES = 3  # whose tests are looked for
_SMALL_CHANGE = 4  # files
_MIN_TOGETHER, _MIN_SHARE = 4, 0.7  # for a companion to be missed


def gather_evidence(
    view: RepositoryView,
    traced: TracedChange,
    comparison: Comparison,
    files: Sequence[FileEvidence],
    risk: float,
    paths: Sequence[str] = (),
) -> ChangeEvidence:
    """`files` come riskiest first, and the time for reading the past goes to the first ones.

    `paths` are all the files that differ, in any language.
    """
    edits = {edit.patch.path: edit for edit in traced.edits}
    rank = {file.path: place for place, file in enumerate(files)}
    checks_in = Counter(each.member for each in comparison.differences if not each.harmless)
    pasts = Pasts(view, edits)
    pasts.read(sorted(comparison.members, key=lambda each: (rank[each.path], -checks_in[each])))
    origins = {
        difference.id: origin
        for difference in comparison.differences
        if not difference.harmless and (origin := pasts.origin_of(difference))
    }
    changed = {file.old_path: file.risk for file in files if edits[file.path].tokens_differ}
    functions = [
        FunctionEvidence(
            edits[member.path].patch.old_path, member.function, pasts.of_member.get(member, [])
        )
        for member in comparison.members
    ]
    stems = set(map(stem_of, view.timeline.paths))
    names = {
        file.old_path: edited_names(edits[file.path], stems) for file in files[:FILES_WITH_TESTS]
    }
    unread = (path for path in paths if view.scope.skip_reason(path) is SkipReason.TEST)
    own_tests = list(dict.fromkeys([*traced.test_paths, *unread]))
    tests = tests_to_run(view, changed, functions, own_tests, names) if changed else []
    return ChangeEvidence(
        risk=risk,
        files=tuple(files),
        differences=tuple(_with_their_fixes(view, comparison.differences, origins)),
        not_compared=comparison.not_compared,
        pasts=tuple(pasts.summaries()),
        origins=origins,
        tests=tuple(TestToRun(test.path, test.why) for test in tests),
        is_usually_tested=bool(changed) and is_usually_tested(view, next(iter(changed))),
        missing_companions=tuple(_missing_companions(view, traced, files)),
    )


def with_context(
    evidence: ChangeEvidence,
    shown: Sequence[Difference],
    runners_up: Sequence[Difference],
    view: RepositoryView,
    change: ChangedCode,
) -> ChangeEvidence:
    """Adds what takes too long to find for every check to the few that are `shown` first.

    If none of those has users to name, the `runners_up` are tried.
    """
    checks, named = {}, set[int]()
    for check in shown:
        origin = evidence.origins.get(check.id)
        if origin and origin.change not in named:
            named.add(origin.change)
            is_named = origin.is_fix and origin.is_at_stake
            # The tests of a larger change may be about another part of it.
            is_small = len(view.paths_in(origin.change)) <= _SMALL_CHANGE
            if is_small and not is_named and (tests := tests_of_fix(view, origin.change)):
                check = replace(check, context=(tests,))
        checks[check.id] = check
    noted = with_users(change, [*checks.values(), *runners_up], len(checks))
    checks |= {check.id: check for check in noted}
    differences = tuple(checks.get(each.id, each) for each in evidence.differences)
    return replace(evidence, differences=differences)


def _with_their_fixes(
    view: RepositoryView, differences: Sequence[Difference], origins: Mapping[str, FixOrigin]
) -> Iterator[Difference]:
    """Marks the edits that undo a fix. The first edit that endangers each fix names its tests."""
    named = set[int]()
    for difference in differences:
        origin = origins.get(difference.id)
        if not (origin and origin.is_fix):
            yield difference
            continue
        if origin.tie in (Tie.UNDOES, Tie.UNDOES_A_PART):
            difference = replace(difference, kind=Kind.FIX_UNDONE)
        if origin.is_at_stake and origin.change not in named and len(named) < _MAX_FIXES:
            named.add(origin.change)
            if tests := tests_of_fix(view, origin.change):
                difference = replace(difference, facts=(tests, *difference.facts))
        yield difference


def _missing_companions(
    view: RepositoryView, traced: TracedChange, files: Sequence[FileEvidence]
) -> Iterator[MissingCompanion]:
    changed = {path for patch in traced.patches for path in (patch.old_path, patch.path)}
    named = set()
    for file in (file for file in files[:_FILES_WITH_COMPANIONS] if file.edited_lines):
        unchanged = (other for other in view.companions(file.old_path) if other.path not in changed)
        closest = next(
            (other for other in unchanged if view.blobs.find(view.head, other.path)), None
        )
        is_close = closest and closest.together >= max(_MIN_TOGETHER, _MIN_SHARE * closest.changes)
        if closest and is_close and closest.path not in named:
            named.add(closest.path)
            yield MissingCompanion(file.path, *closest)
