"""Unchanged calls of a function whose contract changed: its parameters, or what it gives back."""

import re
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from faultcast.mining.usage.change import ChangedCode, FilePair, Leftover, Spot, references
from faultcast.mining.usage.meanings import Declared, declared_in, surely_declared_in
from faultcast.mining.usage.removed import is_private
from faultcast.syntax.languages.name_rules import Declaration, Sort, word_of
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.names.file_names import FileNames, Use
from faultcast.syntax.names.results import (
    declared_type,
    gives_value,
    is_asynchronous,
    is_dropped,
    is_tested,
    may_give_future,
    may_give_nothing,
    member_taken_from,
)
from faultcast.syntax.names.signatures import (
    Misfit,
    Signature,
    arguments_of,
    is_wrapped,
    signatures_of,
)
from faultcast.syntax.structure.functions import first_line

_WAITS = ("then", "catch", "finally", "await", "Wait", "Result", "GetAwaiter", "ConfigureAwait")


class Contract(NamedTuple):
    """A function, or a type's constructors, that callers may have to treat in a new way."""

    changed: FilePair
    old: Declaration
    new: Declaration
    parameters_changed: bool
    became_asynchronous: bool
    now_gives_nothing: bool

    @property
    def is_private(self) -> bool:
        return is_private(self.changed.old, self.old)


def touched_declarations(changed: FilePair) -> list[Declaration]:
    """The functions and types of the old file that the change edits."""
    old = changed.old
    nodes = old.outline(changed.old_touched) if changed.edit.patch.old_blob else ()
    scopes = (node for node in nodes if node.type in old.functions | old.rules.types)
    named = [*filter(None, map(old.declaration_of, scopes)), *old.declared_on(changed.old_lines)]
    return [each for each in dict.fromkeys(named) if not each.is_local and each.owner != "?"]


def namesakes(file: FileNames, declared: Declaration) -> list[Declaration]:
    """The declarations in `file` with this one's name, owner and sort."""
    key = declared.owner, declared.sort, False
    return [e for e in file.declarations(declared.name) if (e.owner, e.sort, e.is_local) == key]


def changed_contracts(changed: FilePair) -> Iterator[Contract]:
    old, new = changed.old, changed.new
    for declared in {(e.owner, e.name): e for e in touched_declarations(changed)}.values():
        before, after = namesakes(old, declared), namesakes(new, declared)
        if not after or declared.sort not in (Sort.FUNCTION, Sort.TYPE):
            continue
        old_signatures = {found for each in before for found in signatures_of(old, each)}
        new_signatures = {found for each in after for found in signatures_of(new, each)}
        is_plain = declared.sort is Sort.FUNCTION and len(before) == len(after) == 1
        is_plain = is_plain and not (is_wrapped(declared) or is_wrapped(after[0]))
        contract = Contract(
            changed,
            declared,
            next((e for e in after if first_line(e.node) in changed.new_lines), after[0]),
            bool(new_signatures and old_signatures - new_signatures),
            is_plain and _became_asynchronous(changed, declared, after[0]),
            is_plain and _now_gives_nothing(changed, declared, after[0]),
        )
        if any(contract[3:]) and not new.is_unclear(declared.name):
            yield contract


def unfit_calls(change: ChangedCode, contract: Contract) -> Iterator[Leftover]:
    changed, name = contract.changed, contract.old.name
    users = change.users(name, changed.new, contract.old.owner)
    extension = re.compile(rf"\b{re.escape(name)}(<[^()]*>)?\(\s*this\s")
    if contract.old.owner and any(extension.search(e.code) for e in users if e is not changed.new):
        return  # in C#, a call that fits no method goes to an extension method of that name
    found: defaultdict[Misfit, list[Spot]] = defaultdict(list)
    for file in [changed.new] if contract.is_private else users:
        for reference in references(file, name):
            use = reference.at
            if isinstance(use, Use) and (misfit := _misfit(change, contract, file, use)):
                found[misfit].append(reference.spot)
    commonest = sorted(found.items(), key=lambda item: len(item[1]))
    for misfit, spots in {each[0].problem: each for each in commonest}.values():
        edit = Spot(changed.new, first_line(contract.new.node))
        pattern = "call too few" if misfit[:2] == ("missing", "") else f"call {misfit.problem}"
        yield Leftover(pattern, (name, *misfit[1:]), edit, spots)


def _became_asynchronous(changed: FilePair, old: Declaration, new: Declaration) -> bool:
    return (
        is_asynchronous(changed.new, new.holder)
        and not is_asynchronous(changed.old, old.holder)
        and not may_give_future(changed.old, old.holder)
        and word_of(declared_type(new)) != "void"
    )


def _now_gives_nothing(changed: FilePair, old: Declaration, new: Declaration) -> bool:
    """Not if it only hands back a missing argument, which the old callers did not give."""
    if not may_give_nothing(changed.new, new) or may_give_nothing(changed.old, old):
        return False
    nothing = changed.new.rules.nothing
    names = (each.name for found in signatures_of(changed.new, new) for each in found.parameters)
    tests = (
        rf"\b{re.escape(name)}\s*(===?|is)\s*({nothing})\W*(return\s+)?({nothing})"
        for name in names
    )
    return not any(re.search(test, word_of(new.holder)) for test in tests)


def _misfit(change: ChangedCode, contract: Contract, file: FileNames, use: Use) -> Misfit | None:
    if not use.call:
        return None
    now = declared_in(change.after.of_use(file, use))
    if not any(each.declaration.name == contract.old.name for each in now):
        return None
    before = _callees_before(change, contract, file, use.call, use.name)
    if not before:
        return None
    if contract.parameters_changed and (misfit := _wrong_arguments(file, use.call, before, now)):
        return misfit
    if len(now) > 1:
        return None
    if contract.became_asynchronous and _is_not_awaited(contract, file, use.call):
        return Misfit("not awaited")
    is_test = change.scope.skip_reason(file.path) is SkipReason.TEST  # it knows what it will get
    if contract.now_gives_nothing and not is_test and member_taken_from(file, use.call):
        return Misfit("nothing")
    return None


def _callees_before(
    change: ChangedCode, contract: Contract, file: FileNames, call: Node, name: str
) -> list[Declared]:
    """What the call led to, if it stood there before and led to the changed function."""
    old = change.old_version(file)
    text = _statement(file, call)
    for use in old.uses(name) if old else ():
        if old and use.call and _statement(old, use.call) == text:
            callees = surely_declared_in(change.before.of_use(old, use))
            changed = namesakes(contract.changed.old, contract.old)
            if any(each.declaration in changed for each in callees):
                return callees
    return []


def _statement(file: FileNames, call: Node) -> bytes:
    """The lines of a call, without layout."""
    lines = file.source.lines[call.start_point[0] : call.end_point[0] + 1]
    return b"".join(b"".join(lines).split())


def _wrong_arguments(
    file: FileNames, call: Node, before: list[Declared], now: list[Declared]
) -> Misfit | None:
    each_old, each_new = ([signatures_of(*each) for each in side] for side in (before, now))
    if not (arguments := arguments_of(file, call)) or not all(each_old + each_new):
        return None
    old, new = ({found for own in side for found in own} for side in (each_old, each_new))
    checks_count = file.rules.checks_argument_count and now[0].file.rules.checks_argument_count
    fitted = [each for each in old if not each.misfit(arguments, checks_count=checks_count)]
    misfits = {each: each.misfit(arguments, checks_count=checks_count) for each in new}
    if not fitted:
        return None
    if all(misfits.values()):
        if len(written := new - old) != 1:
            return Misfit("no overload")
        misfit = misfits[signature := written.pop()]
        return (
            _newly_needed(fitted[0], signature)
            if misfit and misfit.problem == "missing"
            else misfit
        )
    return fitted[0].shift(new.pop(), arguments) if len(old) == len(new) == 1 else None


def _newly_needed(old: Signature, new: Signature) -> Misfit:
    """A call seems to lack its last parameter, although the new one may stand first."""
    before = {each.name for each in old.parameters if each.is_required}
    added = [each.name for each in new.parameters if each.is_required and each.name not in before]
    return Misfit("missing", added[0] if len(added) == 1 else "")


def _is_not_awaited(contract: Contract, file: FileNames, call: Node) -> bool:
    if file.rules.waits_unmarked:
        function = next(file.scopes_around(call), None)
        is_named = function and function.type in file.functions and file.declaration_of(function)
        return bool(function and is_named and not is_asynchronous(file, function))
    if call.parent and call.parent.type.startswith("await"):
        return False
    if taken := member_taken_from(file, call):
        return word_of(taken.named_children[-1]) not in _WAITS
    was_action = not gives_value(contract.changed.old, contract.old.holder)
    return is_tested(call) or (is_dropped(call) and (was_action or not file.rules.exporter))
