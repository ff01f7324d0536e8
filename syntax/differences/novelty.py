"""Counts what a change really loses and gains, to tell new behaviour from rearranged code.

A refactoring makes statements come and go, but the same calls and tests remain. Such a statement is
still a check. It gets a sentence that claims no loss, and it does not compete for attention.
"""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cached_property

from faultcast.syntax.differences.findings import Finding, Told
from faultcast.syntax.differences.records import Kind, Trait, described
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.structure.expressions import INERT, KEYWORDS
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Role, Statement

# A term is a name, a number or a sign. `&&` and `!` are none, since nesting can say as much.
_TERM = re.compile(rb"[\w$]+|[=!]==?|(?<![-=<>])[<>]=?(?![<>])|[-+*/%]=?(?!>)")
_CALLED_OR_MEMBER = re.compile(rb"([\w$]+) ?!? ?\(|(?:\.|->|::) ?([\w$]+)")
_WINDOW = 3  # lines in which the terms of one statement are looked for together
_MAX_LINES = 5000  # on one side of a change
# The place of such code is what matters, or its sentence claims nothing about behaviour.
_ABOUT_THE_PLACE = {
    *(Kind.ORDER_CHANGED, Kind.CONTRACT_CHANGED, Kind.ANNOTATION_REMOVED, Kind.LOCK_REMOVED),
    *(Kind.DECLARATION_CHANGED, Kind.DEFAULT_CHANGED, Kind.EXCEPTION_SWALLOWED),
}


@dataclass
class Novelty:
    """Where a method takes `is_new`, it looks at the code after the change, and else before."""

    around: Surroundings

    def weighed(self, finding: Finding) -> Finding:
        """The finding with its novelty, and with a plainer sentence if it has none."""
        if not isinstance(finding.answer, Told):
            return finding
        old, new = (
            self._terms_of([side, *finding.inner] if side else [], is_new)
            for is_new, side in ((False, finding.old), (True, finding.new))
        )
        own = old - new, new - old
        if novelty := sum(len(own[side] & self._net[side]) for side in (False, True)):
            return replace(finding, novelty=novelty)
        if all(own) or not self._is_rearranged(finding, own[True] or own[False]):
            return finding
        quotes = [quoted(side) for side in (finding.old, finding.new) if side]
        pattern = "rearranged" if quotes[1:] else "new form" if finding.new else "form gone"
        sentence = finding.answer.description
        if sentence.pattern != "gave way":  # that one claims no loss either
            sentence = described(pattern, *quotes)
        answer = Told(Kind.CODE_CHANGED, sentence, Trait.REARRANGED)
        return replace(finding, answer=answer)

    def _is_rearranged(self, finding: Finding, terms: Counter[bytes]) -> bool:
        """Whether the terms that came or went stand together on the other side of the change."""
        answer, old, new = finding.answer, finding.old, finding.new
        if not isinstance(answer, Told) or answer.trait or answer.kind in _ABOUT_THE_PLACE:
            return False
        statement = new if new and (not old or len(new.words) > len(old.words)) else old
        assert statement
        is_new = statement is new
        if not (old and new):
            terms = self._terms_of([statement], is_new)
        # Variables are named anew in a refactoring, so they count only where nothing else does.
        found = _CALLED_OR_MEMBER.findall(b" ".join(statement.words))
        names = self._renamed((called or member for called, member in found), is_new)
        wanted = set(terms).intersection(names) or set(terms)
        is_telling = statement.role not in (Role.CASE, Role.TRY) and any(
            term[:1].isalpha() for term in wanted
        )
        return is_telling and any(wanted <= window for window in self._windows[not is_new])

    def _terms_of(self, statements: Iterable[Statement], is_new: bool) -> Counter[bytes]:
        words = (word for each in statements for word in each.words if word != INERT)
        return Counter(self._terms(b" ".join(words), is_new))

    def _terms(self, code: bytes, is_new: bool) -> list[bytes]:
        return self._renamed((term for term in _TERM.findall(code) if term not in KEYWORDS), is_new)

    def _renamed(self, terms: Iterable[bytes], is_new: bool) -> list[bytes]:
        """An old name is counted under its new one."""
        return list(terms) if is_new else [self._new_names.get(term, term) for term in terms]

    @cached_property
    def _new_names(self) -> dict[bytes, bytes]:
        return dict(sorted(self.around.renamed))

    @cached_property
    def _lines(self) -> list[list[list[bytes]]]:
        """The terms of each removed line, and those of each written line."""
        hunks = [hunk for edit in self.around.edits for hunk in edit.hunks]
        sides = (b"".join(hunk.old.code for hunk in hunks), b"".join(h.new.code for h in hunks))
        return [
            [self._terms(line, is_new) for line in code.split(b"\n", _MAX_LINES)[:_MAX_LINES]]
            for is_new, code in zip((False, True), sides, strict=True)
        ]

    @cached_property
    def _net(self) -> tuple[Counter[bytes], Counter[bytes]]:
        """The terms of which the change has fewer than before, and those of which it has more."""
        old, new = (Counter(term for line in side for term in line) for side in self._lines)
        return old - new, new - old

    @cached_property
    def _windows(self) -> list[list[set[bytes]]]:
        return [
            [set[bytes]().union(*side[at : at + _WINDOW]) for at in range(len(side))]
            for side in self._lines
        ]
