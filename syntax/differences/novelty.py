"""Counts what a change really loses and gains, to tell new behaviour from rearranged code.

A refactoring makes statements come and go, but the same calls and tests remain. Such a statement is
still a check. It gets a sentence that claims no loss, and it does not compete for attention.
"""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cached_property

from msgspec import Struct
from msgspec.structs import replace

from faultcast.syntax.differences.findings import Finding, Told
from faultcast.syntax.differences.records import Kind, Trait, described
from faultcast.syntax.differences.surroundings import Surroundings
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.expressions import INERT, KEYWORDS, is_name
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import Role, Statement

# A term is a name, a number or a sign. `&&` and `!` are none, since nesting can say as much.
_TERM = re.compile(rb"[\w$]+|[=!]==?|(?<![-=<>])[<>]=?(?![<>])|[-+*/%]=?(?!>)")
_CALLED = re.compile(rb"([\w$]+) (?:! )?\(")  # in words that are joined by spaces
_CALLED_OR_MEMBER = re.compile(_CALLED.pattern + rb"|(?:\.|->|::) ([\w$]+)")
_EXITS = word_set(b"return throw raise break continue")
_NO_TERMS = KEYWORDS - _EXITS
_WINDOW = 3  # lines in which the terms of one statement are looked for together
_FEWEST_TERMS, _MOST = 2, 0.7  # that a near copy shares with a statement
_CAME_OR_WENT = ("new", "gone", "sentence")
_MAX_LINES = 5000  # on one side of a change
# The place of such code is what matters, or its sentence claims nothing about behaviour.
_ABOUT_THE_PLACE = {
    *(Kind.ORDER_CHANGED, Kind.CONTRACT_CHANGED, Kind.ANNOTATION_REMOVED, Kind.LOCK_REMOVED),
    *(Kind.DECLARATION_CHANGED, Kind.DEFAULT_CHANGED, Kind.EXCEPTION_SWALLOWED),
}


def _are_tests(*versions: Statement) -> bool:
    """A test can be split or merged. A list or a text that loses a name has really changed."""
    return any(each.condition or b"?" in each.words for each in versions if each.parent)


class Novelty(Struct, dict=True):
    """Where a method takes `is_new`, it looks at the code after the change, and else before."""

    around: Surroundings

    def weighed(self, finding: Finding) -> Finding:
        """The finding with its novelty, and with a plainer sentence if it has none."""
        if not isinstance(answer := finding.answer, Told):
            return finding
        old, new = (
            self._terms_of([side, *finding.inner] if side else [], is_new)
            for is_new, side in ((False, finding.old), (True, finding.new))
        )
        own = old - new, new - old
        finding = replace(finding, novelty=sum(len(own[side] & self._net[side]) for side in (0, 1)))
        if answer.trait not in (None, Trait.ROUTINE) or answer.kind in _ABOUT_THE_PLACE or all(own):
            return finding
        is_new = bool(own[True])
        quotes = [quoted(side) for side in (finding.old, finding.new) if side]
        pattern = "old and new" if quotes[1:] else "written" if finding.new else "taken out"
        if not self._is_rearranged(finding, set(own[is_new]), is_new):
            if answer.description.pattern in _CAME_OR_WENT and self._has_near_copy(finding):
                answer = answer._replace(description=described(pattern, *quotes))
            return replace(finding, answer=answer)
        sentence = answer.description
        if sentence.pattern != "replaced":  # that one claims no loss either
            sentence = described(pattern, *quotes)
        return replace(finding, answer=Told(Kind.CODE_CHANGED, sentence, Trait.REARRANGED))

    def _has_near_copy(self, finding: Finding) -> bool:
        """Whether a few lines on the other side of the change have most of its terms."""
        is_new = bool(finding.new)
        terms = set(self._terms_of(filter(None, (finding.old, finding.new)), is_new))
        terms |= set(self._terms_of(finding.inner, is_new))
        enough = max(_FEWEST_TERMS, _MOST * len(terms))
        return any(len(terms & window) >= enough for window in self._windows[not is_new])

    def _is_rearranged(self, finding: Finding, terms: set[bytes], is_new: bool) -> bool:
        """Whether the other side of the change also has the `terms` that only this side has."""
        statement = finding.new if is_new else finding.old
        if statement is None or statement.role in (Role.CASE, Role.TRY):
            return False
        if finding.old and finding.new and not _are_tests(finding.old, finding.new):
            return False
        if not finding.new and (
            self.around.is_written_elsewhere(statement) or self._is_found_again(statement)
        ):
            return True
        inner = (word for each in finding.inner for word in each.words)
        called = terms & self._found(_CALLED, (*statement.words, *inner), is_new)
        # A further exit is new behaviour, but a guard may lose its exit by joining another test.
        counted = ((called or terms) - _EXITS) | (terms & _EXITS if is_new else set())
        if not self._net[is_new].keys().isdisjoint(counted):
            return False
        # Variables are named anew in a refactoring, so they count only where no other name does.
        wanted = terms.intersection(self._terms_of([statement], is_new)) - _EXITS
        if names := wanted & self._found(_CALLED_OR_MEMBER, statement.words, is_new):
            wanted = names | {term for term in wanted if not is_name(term)}
        has_a_name = any(map(is_name, wanted))
        return has_a_name and any(wanted <= window for window in self._windows[not is_new])

    def _is_found_again(self, removed: Statement) -> bool:
        """Whether its calls and all its other terms stand together in the written lines."""
        terms = set(self._terms_of([removed], False)) - _EXITS
        has_call = bool(self._found(_CALLED, removed.words, False) - _NO_TERMS)
        return has_call and any(terms <= window for window in self._windows[True])

    def _found(
        self, pattern: re.Pattern[bytes], words: Iterable[bytes], is_new: bool
    ) -> set[bytes]:
        matches = pattern.finditer(b" ".join(word for word in words if word != INERT))
        return set(self._renamed((match[match.lastindex or 0] for match in matches), is_new))

    def _terms_of(self, statements: Iterable[Statement], is_new: bool) -> Counter[bytes]:
        words = (word for each in statements for word in each.words if word != INERT)
        return Counter(self._terms(b" ".join(words), is_new))

    def _terms(self, code: bytes, is_new: bool) -> list[bytes]:
        return self._renamed(
            (term for term in _TERM.findall(code) if term not in _NO_TERMS), is_new
        )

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
