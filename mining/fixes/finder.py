"""Decides whether a change is a fix: by the user's list, else the tracker, else the message."""

import re
from collections import defaultdict

from msgspec.structs import replace

from faultcast.mining.fixes.causes import causes_of
from faultcast.mining.fixes.fixlist import FixList
from faultcast.mining.fixes.links import Linker
from faultcast.mining.fixes.messages import message_verdict
from faultcast.mining.fixes.reports import BugReports
from faultcast.mining.fixes.reverts import reverted_by
from faultcast.mining.fixes.verdict import Basis, DiffShape, Verdict
from faultcast.mining.git.records import Change

_NO_FIX = Verdict(False)
_JIRA_KEY = re.compile(r"\b([A-Z][A-Z0-9]{1,19})-(\d+)\b")
_CLOSED_ISSUE = re.compile(r"(?:ix(?:e[sd])?|lose[sd]?|esolve[sd]?|ssue):? #(\d+)")
_NOT_PROJECTS = frozenset({"UTF", "SHA", "ISO", "CVE", "CWE", "RFC", "JDK", "JSR", "JEP", "GH"})
_KEYS_FOR_ADVICE = 3
_SHARE_FOR_ADVICE = 0.03
_KEY_WITHIN, _ISSUE_WITHIN = 120, 400  # characters from the start of a message


class FixFinder:
    """Judges each change on its own. The tracker is read as it stood at `known_until`."""

    def __init__(
        self,
        reports: BugReports | None = None,
        overrides: FixList | None = None,
        known_until: int | None = None,
    ) -> None:
        self._reports = reports
        self._overrides = overrides
        if reports and known_until is not None:
            reports = reports.known_at(known_until)
        self._linker = Linker(reports) if reports else None
        self._judged = 0
        self._keys_seen: defaultdict[str, set[str]] = defaultdict(set)

    def judge(self, change: Change, shape: DiffShape) -> Verdict:
        listed = self._overrides.verdict(change) if self._overrides else None
        if listed and not listed.is_fix:
            return listed
        if not listed and not shape.code_files:
            return _NO_FIX
        self._note_keys(change.message)
        reverts = reverted_by(change)
        linked = self._linker.verdict(change) if self._linker else None
        causes = causes_of(change)
        if self._linker:
            causes = self._linker.causes(change, causes)
        if listed:
            reported_at = linked.reported_at if linked else None
            return replace(listed, reported_at=reported_at, reverts=reverts, causes=causes)
        if reverts:
            # A revert quotes the subject that it undoes, so its keys describe that other change.
            return Verdict(True, Basis.MESSAGE, "revert", reverts=reverts)
        verdict = linked or message_verdict(change, shape) or _NO_FIX
        if causes and not verdict.is_fix:
            verdict = Verdict(True, Basis.MESSAGE, "names its cause")
        return replace(verdict, causes=causes) if causes else verdict

    def advice(self) -> str | None:
        """A hint to set a tracker, if the messages so far name many issues that none explains."""
        enough = max(_KEYS_FOR_ADVICE, _SHARE_FOR_ADVICE * self._judged)
        counts = {project: len(keys) for project, keys in self._keys_seen.items()}
        closed = counts.pop("#", 0)
        projects = {name for name, count in counts.items() if count >= enough} - _NOT_PROJECTS
        if projects and not (self._reports and projects & self._reports.projects()):
            project = max(sorted(projects), key=counts.__getitem__)
            keys, setting = f"{counts[project]} {project} issues", "tracker.jira"
        elif closed >= enough and not self._reports:
            keys, setting = f"{closed} issues", "tracker.github or tracker.gitlab"
        else:
            return None
        return (
            f"Commit messages name {keys}, but no tracker is set for them, so many fixes will be "
            f"missed. Set {setting} in the settings, or pass an export with --issues."
        )

    def _note_keys(self, message: str) -> None:
        self._judged += 1
        if key := _JIRA_KEY.search(message, 0, _KEY_WITHIN):
            self._keys_seen[key[1]].add(key[2])
        elif "#" in message and (issue := _CLOSED_ISSUE.search(message, 0, _ISSUE_WITHIN)):
            self._keys_seen["#"].add(issue[1])
