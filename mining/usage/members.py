"""Code that handles every member of an enum or sealed type but the one that the change adds."""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain
from typing import NamedTuple

from tree_sitter import Node

from faultcast.mining.usage.change import ChangedCode, FilePair, Leftover, Spot
from faultcast.mining.usage.meanings import declared_in
from faultcast.syntax.languages.name_rules import Declaration, Sort, word_of
from faultcast.syntax.names.file_names import WORD, FileNames
from faultcast.syntax.names.places import ancestors, is_name, unwrapped
from faultcast.syntax.names.results import declared_type, header_of
from faultcast.syntax.structure.functions import first_line, function_at, is_statement, last_line

_MIN_PEERS = 2  # where they are the cases of a switch
_MIN_PEERS_ELSEWHERE = 3
_SWITCH = re.compile(r"(\w+_)?(switch|match|when)_(statement|expression)$")
_BEFORE_TEST = re.compile(r"(==|\bis|\binstanceof|\.equals\()$")
_AFTER_TEST = re.compile(r"\]?\s*(==|:(?!:)|=>|to\s)|\]\s*=")
_DEFAULT = re.compile(r"(?ms)^(?:default|else|_|case_)(?::|->|=>)(?P<action>.*)")  # with no spaces
_FAILS = re.compile(r"(?i)throw|raise|panic|abort|assert|unreachable|error|todo")
_PLACEHOLDER = len("returnfalse")  # a default that is no longer than this only satisfies a compiler
_COUNTER = re.compile(r"(?i).*(count|max|last|end|num|sentinel).*")  # it ends a list in C or Go


class NewMember(NamedTuple):
    changed: FilePair
    name: str
    line: int
    owner: str  # the enum's name, if it has one
    peers: tuple[str, ...]  # the members that were there before; empty until a search finds them
    is_string: bool = False

    @property
    def clue(self) -> str:
        """A word that every file which handles all the peers must hold."""
        return max(self.peers, key=len, default=self.owner)


def new_members(change: ChangedCode, changed: FilePair) -> Iterator[NewMember]:
    old, new = changed.old, changed.new
    yield from _new_strings(changed)
    for declared in new.declared_on(changed.new_lines):
        line = first_line(declared.node)
        if any(each.owner == declared.owner for each in old.declarations(declared.name)):
            continue
        if declared.sort is Sort.CASE and not _is_counter(new, declared):
            peers = [each for each in _cases_beside(new, declared) if old.declarations(each.name)]
            if _is_alias(new, declared, peers):
                continue
            names = tuple(each.name for each in peers if not _is_counter(new, each))
            owner = declared.scope and word_of(new.type_name(declared.scope))
            if len(names) >= _MIN_PEERS:
                yield NewMember(changed, declared.name, line, owner or "", names)
        elif declared.sort is Sort.TYPE and new.rules.family == "jvm":
            for base in new.rules.bases(declared.holder):
                for _, sealed in declared_in(change.after.types_of(new, base)):
                    if re.search(r"\bsealed\b", header_of(sealed.holder)):
                        yield NewMember(changed, declared.name, line, sealed.name, ())


def _new_strings(changed: FilePair) -> Iterator[NewMember]:
    """TypeScript's usual enum is a union of strings, as in `type State = "open" | "paid"`."""
    new = changed.new
    for node in new.outline(changed.new_lines) if new.rules.exporter else ():
        if node.type != "type_alias_declaration" or not (union := new.declaration_of(node)):
            continue
        before = [_strings(each.holder) for each in changed.old.declarations(union.name)]
        now = _strings(node)
        for name in now if before and len(before[0]) >= _MIN_PEERS_ELSEWHERE else ():
            if name not in before[0] and (
                peers := tuple(each for each in before[0] if each in now)
            ):
                line = next(first_line(e) for e in new.words(name) if node in ancestors(e))
                yield NewMember(changed, name, line, union.name, peers, is_string=True)


def _strings(alias: Node) -> list[str]:
    parts = word_of(alias.child_by_field_name("value")).strip("| \n").split("|")
    found = [re.fullmatch(r"\s*[\"'](\w+)[\"']\s*", part) for part in parts]
    return [each[1] for each in found if each] if all(found) else []


def unhandled(change: ChangedCode, member: NewMember) -> Leftover | None:
    home = member.changed.new
    peers = member.peers or _subtypes(change, member)
    if len(peers) < _MIN_PEERS:
        return None
    spots = [
        Spot(file, line)
        for file in change.users(member.clue, home, member.owner)
        if not change.scope.skip_reason(file.path) and all(map(file.mentions, peers))
        if file is home
        or not any(each.sort is Sort.TYPE for each in file.declarations(member.owner))
        for line in _handlers(change, file, member, peers)
    ]
    return (
        Leftover("member unhandled", (member.name, len(peers)), Spot(home, member.line), spots)
        if spots
        else None
    )


def _cases_beside(file: FileNames, case: Declaration) -> list[Declaration]:
    """In Go, these are the constants of one type in one block."""
    around = case.scope or case.holder.parent or case.holder
    lines = range(first_line(around), last_line(around) + 1)
    cases = [e for e in file.declared_on(lines) if e.sort is Sort.CASE and e.scope == case.scope]
    types = {word_of(declared_type(each)) for each in cases if not each.scope} - {""}
    return cases if len(types) <= 1 else []


def _is_counter(file: FileNames, case: Declaration) -> bool:
    later = case.holder.next_named_sibling
    while later and later.is_extra:
        later = later.next_named_sibling
    return not case.owner and not later and bool(_COUNTER.fullmatch(case.name))


def _is_alias(file: FileNames, case: Declaration, peers: list[Declaration]) -> bool:
    """Whether it is another name for an old member, as `B = A` is, or `B = 1` beside `A = 1`."""
    lines = (
        file.keys[first_line(each.node) - 1].decode(errors="replace") for each in (case, *peers)
    )
    own, *others = (
        found[1]
        if (found := re.search(rf"{re.escape(each.name)}=([\w\"']+)(?:[,;}}]|$)", line))
        else ""
        for each, line in zip((case, *peers), lines, strict=True)
    )
    return own not in ("", "iota") and own in (*others, *(each.name for each in peers))


def _subtypes(change: ChangedCode, member: NewMember) -> tuple[str, ...]:
    """The direct subtypes that the sealed type had before."""
    home = member.changed.new
    found = []
    for file in change.before.snapshot.files_with(member.owner, home):
        for word in file.words(member.owner) if file.package == home.package else ():
            scope = next(file.scopes_around(word), None)
            bases = file.rules.bases(scope) if scope else ()
            if scope and any(unwrapped(base, file.rules) == word for base in bases):
                found.append(word_of(file.type_name(scope)))
    return () if member.name in found else tuple(found)


def _handlers(
    change: ChangedCode, file: FileNames, member: NewMember, peers: tuple[str, ...]
) -> Iterator[int]:
    """The first line of each switch, `if` or table that names all peers but not the member."""
    named: defaultdict[Node, dict[str, Node]] = defaultdict(dict)
    for peer in peers:
        for node in file.words(peer):
            handler = _handler_of(file, node)
            is_asked = handler and (_SWITCH.match(handler.type) or _is_compared_or_key(file, node))
            if handler and is_asked and _is_member(change, file, node, member):
                named[handler].setdefault(peer, node)
    for handler, nodes in named.items():
        least = _MIN_PEERS if _SWITCH.match(handler.type) else _MIN_PEERS_ELSEWHERE
        function = next(
            (s for s in file.scopes_around(handler) if s.type in file.functions), handler
        )
        if least <= len(nodes) == len(peers) and not _provides_for(
            change, file, member, handler, function
        ):
            yield (
                first_line(handler) if least == _MIN_PEERS else min(map(first_line, nodes.values()))
            )


def _provides_for(
    change: ChangedCode, file: FileNames, member: NewMember, handler: Node, function: Node
) -> bool:
    """Whether the function deals with the new member without giving it a case."""
    if member.name in WORD.findall(word_of(function)):
        return True
    start, end = first_line(handler), last_line(handler)
    edited = [line for each in change.files if each.new is file for line in each.edited_lines]
    if any(first_line(function) < line < start for line in edited):
        return True  # the change may sort the member out before it gets here
    above = set(WORD.findall(word_of(function).partition(word_of(handler))[0]))
    helpers = (function_at(file.source, first_line(node)) for node in file.words(member.name))
    if any(helper and helper.name in above for helper in helpers):
        return True
    code = b"\n".join(file.keys[start - 1 : end]).decode(errors="replace")
    default = _DEFAULT.search(code)
    if not default or _FAILS.search(default["action"]):
        return False
    # A `default` may be only for the compiler, unless it was just seen or acts as a case does.
    action = "".join(default["action"].split()).strip("{};,")
    is_shared = len(action) > _PLACEHOLDER and action in "".join(code[: default.start()].split())
    is_wildcard = not default[0].startswith("default")
    return is_wildcard or is_shared or any(start <= line <= end for line in edited)


def _is_member(change: ChangedCode, file: FileNames, node: Node, member: NewMember) -> bool:
    """Not a declaration, and not a member of the same name in another enum."""
    if member.is_string or not is_name(node):  # a string counts only as a case of a switch
        return (
            member.is_string
            and node.type == "string_fragment"
            and any(_is_label(node, e) for e in ancestors(node) if _SWITCH.match(e.type))
        )
    if not (use := file.use_at(node)):  # as the `A` of Java's `case A:`
        switch = next((each for each in ancestors(node) if _SWITCH.match(each.type)), None)
        subject = switch and switch.child_by_field_name("condition")
        if not (subject and node.parent and node.parent.type == "switch_label"):
            return False
        types = declared_in(change.after.types_of(file, subject))
        if types:
            return all(each.declaration.name == member.owner for each in types)
        return file.mentions(member.owner)
    if any(each.node == node for each in file.declarations(use.name)):
        return False
    return any(
        home is member.changed.new and declared.sort is Sort.CASE if member.peers else True
        for home, declared in declared_in(change.after.of_use(file, use))
        if not member.peers or declared.owner in ("", member.owner)
    )


def _handler_of(file: FileNames, node: Node) -> Node | None:
    """The switch that has this name as a case, or else the statement around it."""
    around, vocabulary = list(ancestors(node)), file.source.language.vocabulary
    switches = (each for each in around if _SWITCH.match(each.type) and _is_label(node, each))
    return next(chain(switches, (each for each in around if is_statement(each, vocabulary))), None)


def _is_compared_or_key(file: FileNames, node: Node) -> bool:
    """Code that only lists members, or returns them, need not be complete."""
    row, column = node.start_point
    line = file.source.lines[row].decode(errors="replace")
    before = re.sub(r"[\w.:]+$", "", line[:column]).rstrip()
    return bool(_BEFORE_TEST.search(before) or _AFTER_TEST.match(line, node.end_point[1]))


def _is_label(node: Node, switch: Node) -> bool:
    """Whether the name stands before the colon or arrow of its case."""
    for case in ancestors(node):
        if case == switch:
            break
        for mark in case.children:
            if mark.type in (":", "->", "=>") and (
                case.parent == switch or (case.parent and case.parent.parent == switch)
            ):
                return node.end_byte <= mark.start_byte
    return False
