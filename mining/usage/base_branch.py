"""Functions that the base branch changed since this change parted from it."""

from collections.abc import Iterator
from itertools import islice

from faultcast.mining.usage.callers import namesakes, touched_declarations
from faultcast.mining.usage.change import ChangedCode, FilePair, Leftover, Spot
from faultcast.mining.usage.limits import MAX_NAMES
from faultcast.mining.usage.meanings import declared_in
from faultcast.mining.usage.snapshot import SourceTree
from faultcast.syntax.languages.name_rules import Declaration, Sort, folder_of
from faultcast.syntax.languages.secrets import masked
from faultcast.syntax.names.file_names import FileNames
from faultcast.syntax.structure.functions import first_line, last_line

_MIN_QUOTED = 6  # characters of a line that shows what changed


def changed_on_base(change: ChangedCode, tip: SourceTree) -> Iterator[Leftover]:
    """One finding for all functions that both sides edit, and one for all that this side calls."""
    edited = [each for changed in change.files for each in _edited_on_both(changed, tip)]
    called = [each for changed in change.files for each in _callees_changed(change, changed, tip)]
    for findings in filter(None, (edited, called)):
        yield findings[0]._replace(elsewhere=[each.elsewhere[0] for each in findings])


def _edited_on_both(changed: FilePair, tip: SourceTree) -> Iterator[Leftover]:
    old, new = changed.old, changed.new
    theirs = tip.file(old.path)
    if not theirs or theirs is old:
        return
    for declared in touched_declarations(changed):
        ours = namesakes(new, declared)
        if declared.sort is not Sort.FUNCTION or not ours or _is_kept(old, declared, new):
            continue
        if difference := _what_they_did(old, declared, theirs, new):
            start = changed.line_now(first_line(declared.holder))
            own = min(ours, key=lambda each: abs(first_line(each.holder) - start))
            first = first_line(own.holder)
            edit = next((line for line in changed.edited_lines if line >= first), first)
            pattern, quoted = difference
            spots = [Spot(new, first_line(own.node))]
            yield Leftover(
                f"both edit, {pattern}", (declared.name, *quoted), Spot(new, edit), spots
            )


def _callees_changed(change: ChangedCode, changed: FilePair, tip: SourceTree) -> Iterator[Leftover]:
    """Only calls that the change adds count. The base branch has met the others already."""
    new, written = changed.new, set(changed.new_lines)
    names = (name for name in changed.new_words if name not in changed.old_words)
    for name in islice(names, MAX_NAMES):
        calls = (use for use in new.uses(name) if use.call and use.line in written)
        if not (call := next(calls, None)):
            continue
        callees = declared_in(change.after.of_use(new, call))
        bodies = [each for each in callees if b"{" in (each.declaration.holder.text or b"")]
        if len(callees) != 1 and len(callees := bodies) != 1:  # C may have a prototype too
            continue
        [(home, declared)] = callees
        old, theirs = change.old_version(home), tip.file(home.path)
        if declared.sort is not Sort.FUNCTION or declared.is_local or not (old and theirs):
            continue
        is_ours_too = not _is_kept(home, declared, old)
        if _is_moved_within_package(declared, theirs, tip):
            continue
        if not is_ours_too and (difference := _what_they_did(home, declared, theirs, home)):
            pattern, quoted = difference
            spots = [Spot(home, first_line(declared.node))]
            yield Leftover(f"callee, {pattern}", (name, *quoted), Spot(new, call.line), spots)


def _is_moved_within_package(declared: Declaration, theirs: FileNames, tip: SourceTree) -> bool:
    """In Go, a call finds a function in any file of its folder."""
    if not theirs.rules.package_is_folder or namesakes(theirs, declared):
        return False
    beside = tip.files(tip.tree.in_folder(folder_of(theirs.path)), theirs.rules.family)
    return any(file.declarations(declared.name) for file in beside)


def _what_they_did(
    old: FileNames, declared: Declaration, theirs: FileNames, ours: FileNames
) -> tuple[str, tuple[str, ...]] | None:
    """None if they left the function's code alone, or if our version has their edit too."""
    if _is_kept(old, declared, theirs):
        return None
    before = _code(old, declared)
    versions = [_code(theirs, each) for each in namesakes(theirs, declared)]
    if not versions:
        others = (each for each in theirs.declarations(declared.name) if not each.is_local)
        is_there = any(each.owner == declared.owner for each in others)  # perhaps as a constant
        return None if is_there or theirs.is_unclear(declared.name) else ("base removed", ())
    after = max(versions, key=lambda version: len(version.keys() & before.keys()))
    our_lines = {key for each in namesakes(ours, declared) for key in _code(ours, each)}
    added = [text for key, text in after.items() if key not in before and key not in our_lines]
    dropped = [text for key, text in before.items() if key not in after and key in our_lines]
    for pattern, lines in (("base wrote", added), ("base dropped", dropped)):
        if telling := [line for line in lines if len(line) >= _MIN_QUOTED]:
            return pattern, (masked(telling[0].decode(errors="replace")),)
    return None


def _is_kept(file: FileNames, declared: Declaration, other: FileNames) -> bool:
    """Whether the other version has the function, whatever its comments and layout."""
    own = _tokens(file, declared)
    return any(_tokens(other, each) == own for each in namesakes(other, declared))


def _tokens(file: FileNames, declared: Declaration) -> bytes:
    keys = file.source.language.lexer.lex((declared.holder.text or b"") + b"\n").keys
    return b"".join(keys).translate(None, b",;")


def _code(file: FileNames, declared: Declaration) -> dict[bytes, bytes]:
    """The function's lines of code, each under its text without comments and layout."""
    lines = file.source.lines[first_line(declared.holder) - 1 : last_line(declared.holder)]
    keys = file.source.language.lexer.lex(b"\n".join([*lines, b""])).keys
    return {key: line.strip() for key, line in zip(keys, lines, strict=False) if key}
