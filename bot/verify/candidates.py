"""The checks of a change that tests can be asked about, and those that stand for its new code."""

import hashlib
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from faultcast.syntax.alterations.disabling import Disabling, disablings
from faultcast.syntax.alterations.text import Code
from faultcast.syntax.differences.records import Difference, Kind, Lines, described
from faultcast.syntax.structure.file_diff import FileDiff
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.quoting import quoted


class NewCode(Struct, frozen=True):
    """The riskiest branch or result of a new function."""

    check: Difference
    disabling: Disabling
    replaces: str | None  # the id of the check that only says that the function or type is new


def is_testable(check: Difference) -> bool:
    """A test that pins an edit says nothing of the code that the edit left behind."""
    return not check.elsewhere and check.kind is not Kind.SYNTAX_ERROR


def new_code(checks: Sequence[Difference], files: Mapping[str, FileDiff]) -> Iterator[NewCode]:
    """A function that only moved here is not new."""
    places: list[tuple[str, Lines, str | None]] = [
        (check.path, check.new, check.id)
        for check in checks
        if check.kind is Kind.NEW_CODE and check.new
    ]
    places += [
        (path, Lines(1, len(file.after.lines)), None) for path, file in files.items() if file.is_new
    ]
    codes = {path: Code(path, files[path].after.text) for path, _, _ in places}
    seen = Counter[tuple[str | None, ...]]()
    for path, lines, replaces in places:
        file = files[path]
        for disabling in disablings(codes[path], lines, set(file.written)):
            statement = disabling.statement
            function = function_at(file.after, statement.start)
            name, quote = function.name if function else None, quoted(statement)
            seen[identity := (path, name, quote)] += 1
            check = Difference(
                Kind.NEW_CODE,
                path,
                statement.start,
                statement.end,
                name,
                described("new", quote),
                new=Lines(statement.start, statement.end),
                id=hashlib.sha256(ascii((identity, seen[identity], "new")).encode()).hexdigest()[
                    :16
                ],
            )
            yield NewCode(check, disabling, replaces)
