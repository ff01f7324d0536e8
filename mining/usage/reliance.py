"""The unchanged code that relies on what a check's edit changes.

A list of all callers would be noise. Users are named only where the edit is shared: a few functions
reach it, and the change leaves some of them alone, so its author may not have thought of them.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import compress
from typing import NamedTuple

from msgspec.structs import replace

from faultcast.mining.usage.callers import namesakes
from faultcast.mining.usage.change import ChangedCode, FilePair, Spot, place_of, references
from faultcast.mining.usage.limits import MAX_NEAR_FILES, MAX_PLACES, MAX_SHARING, OutOfWork
from faultcast.mining.usage.meanings import surely_declared_in
from faultcast.mining.usage.outside import declared_in_lines
from faultcast.mining.usage.removed import is_private
from faultcast.syntax.differences.records import Description, Difference, Kind, Place, described
from faultcast.syntax.languages.name_rules import EVERY_NAME, Declaration, Sort, word_of
from faultcast.syntax.languages.registry import is_read
from faultcast.syntax.names.file_names import FileNames, Use
from faultcast.syntax.names.results import header_of
from faultcast.syntax.names.signatures import arguments_of, signatures_of
from faultcast.syntax.structure.functions import function_at

_NAMED_PLACES = 3


class Subject(NamedTuple):
    """The function, field or constant that a check is about."""

    check: Difference
    pair: FilePair
    declared: Declaration


class User(NamedTuple):
    file: FileNames
    use: Use
    place: Place
    is_edited: bool  # the change edits the function that the use stands in


def with_users(change: ChangedCode, checks: Sequence[Difference], wanted: int) -> list[Difference]:
    """Those checks that gain `context`. After the first `wanted`, one with context is enough."""
    noted: list[Difference] = []
    with suppress(OutOfWork):
        subjects = list(_subjects(change, checks))
        names = {each.name for _, pair, each in subjects if not is_private(pair.new, each)}
        if names:
            change.search(names, _searched_folder(change, subjects[0].check.path))
        for subject in subjects:
            if noted and subject.check not in checks[:wanted]:
                break
            noted += filter(None, [_with_users(change, subject)])
    return noted


def _searched_folder(change: ChangedCode, path: str) -> str:
    """The largest folder around the file that is quick to search. It is empty for the root."""
    sources = [each for each in change.after.snapshot.tree.blobs if is_read(each)]
    folders = ["", *(path[: at + 1] for at, sign in enumerate(path) if sign == "/")]
    is_small = (
        sum(each.startswith(folder) for each in sources) <= MAX_NEAR_FILES for folder in folders
    )
    return next(compress(folders, is_small), folders[-1])


def _subjects(change: ChangedCode, checks: Sequence[Difference]) -> Iterator[Subject]:
    """One for each function, and none for code that is new, gone or only rearranged."""
    pairs, seen = {pair.new.path: pair for pair in change.files}, set[Declaration]()
    for check in checks:
        if check.elsewhere or check.trait or not check.member or check.path not in pairs:
            continue
        pair = pairs[check.path]
        declared = _function_around(pair.new, check.new.start if check.new else check.start)
        if not declared and (check.function is None or check.kind is Kind.DEFAULT_CHANGED):
            declared = declared_in_lines(pair.new, check.new)
        if declared and declared not in seen and declared.sort is not Sort.TYPE:
            seen.add(declared)
            if namesakes(pair.old, declared):
                yield Subject(check, pair, declared)


def _function_around(file: FileNames, line: int) -> Declaration | None:
    """The outermost one that has a name, since other code cannot call those inside it."""
    nodes = (node for node in file.outline([line]) if node.type in file.functions)
    return next(filter(None, map(file.declaration_of, nodes)), None)


def _with_users(change: ChangedCode, subject: Subject) -> Difference | None:
    check, pair, declared = subject
    users = _users(change, pair.new, declared)
    is_shared = len({(user.place.path, user.place.function) for user in users}) > 1
    if declared.sort is not Sort.FUNCTION:
        is_far = any(user.file is not pair.new for user in users)
        return _noted(check, users, "value used", declared.name) if is_shared or is_far else None
    if check.kind is Kind.DEFAULT_CHANGED:
        relying = [user for user in users if _takes_new_default(pair, declared, user)]
        return _noted(check, relying, "default taken", declared.name)
    return _noted(check, users, "shared", declared.name) if is_shared else None


def _users(change: ChangedCode, home: FileNames, declared: Declaration) -> list[User]:
    """Those in production code. None are given for a name that many files or functions use."""
    name = declared.name
    files = [home] if is_private(home, declared) else change.after.snapshot.files_with(name, home)
    files = [file for file in files if not change.scope.skip_reason(file.path)]
    if len(files) > MAX_SHARING or name.startswith("__"):
        return []
    edited_lines = {pair.new.path: pair.edited_lines for pair in change.files}
    users = []
    # A file with a declaration of its own, as for another platform, uses that one.
    rivals = [
        file
        for file in files
        if file is not home and any(map(_has_body, namesakes(file, declared)))
    ]
    for file in (file for file in files if file not in rivals):
        for _, use in references(file, name):
            if not (isinstance(use, Use) and _may_mean(file, use, home, declared)):
                continue
            meanings = surely_declared_in(change.after.of_use(file, use))
            if any(each.declaration == declared for each in meanings):
                function = function_at(file.source, use.line)
                lines = range(function.start, function.end + 1) if function else [use.line]
                is_edited = any(line in lines for line in edited_lines.get(file.path, ()))
                users.append(User(file, use, place_of(Spot(file, use.line)), is_edited))
    functions = {(user.place.path, user.place.function) for user in users}
    return users if len(functions) <= MAX_SHARING else []


def _may_mean(file: FileNames, use: Use, home: FileNames, declared: Declaration) -> bool:
    """A function must be called, from outside itself, with arguments that fit no other overload."""
    is_inside = declared.holder.start_byte <= use.node.start_byte < declared.holder.end_byte
    if (file is home and is_inside) or not file.keys[use.line - 1]:  # as in Rust's own tests
        return False
    is_extension = home.rules.has_extensions and declared.owner and not declared.scope
    if is_extension and file.package != home.package:
        wanted = (declared.name, EVERY_NAME)
        if not any(each.module == home.package and each.name in wanted for each in file.imports):
            return False
    overloads = [each for each in namesakes(home, declared) if _has_body(each)]
    if declared.sort is not Sort.FUNCTION or not (use.call and overloads[1:]):
        return declared.sort is not Sort.FUNCTION or bool(use.call)
    arguments = arguments_of(file, use.call)
    return [declared] == [
        overload
        for overload in overloads
        for signature in signatures_of(home, overload)
        if arguments and not signature.misfit(arguments, checks_count=True)
    ]


def _has_body(function: Declaration) -> bool:
    return header_of(function.holder) != word_of(function.holder)


def _takes_new_default(pair: FilePair, function: Declaration, user: User) -> bool:
    """Whether the call leaves out a parameter whose default value the change edits."""
    arguments = arguments_of(user.file, user.use.call) if user.use.call else None
    before = signatures_of(pair.old, namesakes(pair.old, function)[0])
    after = signatures_of(pair.new, function)
    if not (arguments and before and after):
        return False
    old_defaults = {each.name: each.default for each in before[0].parameters if each.default}
    return any(
        each.default and each.default != old_defaults.get(each.name, each.default)
        for at, each in enumerate(after[0].parameters)
        if each.name not in arguments.keywords
        if not each.by_position or at >= len(arguments.positional)
    )


def _noted(check: Difference, users: Sequence[User], pattern: str, name: str) -> Difference | None:
    """Names one place in each function that the change leaves alone, those in other files first."""
    unchanged = [user.place for user in reversed(users) if not user.is_edited]
    places = list({(place.path, place.function): place for place in unchanged}.values())
    places.sort(key=lambda place: (place.path == check.path, place.path, place.start))
    if not places:
        return None
    fact = described(pattern, name, _listed(places, check.path))
    elsewhere = tuple(places[:MAX_PLACES]) if pattern == "default taken" else ()
    return replace(check, context=(*check.context, fact), elsewhere=elsewhere)


def _listed(places: Sequence[Place], here: str) -> Description:
    named = []
    for path, line, _, function in places[:_NAMED_PLACES]:
        where = described("line", line)
        if places[0].path != here:
            name = path.rpartition("/")[2]
            is_namesake = path != here and name == here.rpartition("/")[2]
            where = described("line of file", path if is_namesake else name, line)
        named.append(described("place in function", where, function) if function else where)
    return described(("sentence", "this and that", "three places")[len(named) - 1], *named)
