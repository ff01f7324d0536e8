"""Chooses which statements show best what a new block does."""

from collections.abc import Iterator
from itertools import takewhile

from faultcast.syntax.differences import idioms
from faultcast.syntax.differences.member_pair import MemberPair
from faultcast.syntax.differences.records import Description, described
from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.expressions import Words, calls, name_parts
from faultcast.syntax.structure.quoting import quoted
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_ENDING_THE_PROGRAM = word_set(b"abort exit panic fatal fatalf terminate")
_SHOWING_A_MESSAGE = word_set(b"warn warning print println printf fprintf eprintln perror puts")
_OTHER_ARMS = (Role.ELSE, Role.FINALLY)
_LEAVING = (Role.RETURN, Role.THROW)
HOLDING_FUNCTIONS = (Role.HEADER, Role.PLAIN, Role.RETURN, Role.DEFER)  # if they have a body


def effects_of(pair: MemberPair, block: Statement) -> list[Statement]:
    """The new statements of a block that do something, the most telling first."""
    steps = (step for step in _steps(block) if step not in pair.found.partner)
    own = (step for step in steps if step.role not in EXITS or _is_own_exit(step, block))
    return sorted((step for step in own if _has_effect(pair, step)), key=_rank)


def last_exit(branch: Statement, last: Statement) -> str | Description:
    """Quotes the exit that ends a branch, and says if the branch can also leave before it."""
    exits = (step for step in _steps_and_handlers(branch) if step.role in _LEAVING)
    is_only = all(step is last or not _is_own_exit(step, branch) for step in exits)
    return quoted(last) if is_only else described("or earlier", quoted(last))


def _steps_and_handlers(block: Statement) -> Iterator[Statement]:
    return (step for each in idioms.body_of(block) for step in each.walk())


def _is_own_exit(leaving: Statement, block: Statement) -> bool:
    """An exit of a callback leaves only that."""
    between = takewhile(lambda above: above is not block, leaving.ancestors())
    return not any(above.role in HOLDING_FUNCTIONS for above in between)


def listed(effects: list[Statement]) -> Description:
    """Names the first of the effects, and says if there are more."""
    return described("among other things" if effects[1:] else "sentence", quoted(effects[0]))


def is_message(statement: Statement) -> bool:
    """Whether it only words a message, or shows one."""
    if statement.role is not Role.PLAIN:
        return False
    if called := _first_call(statement):
        return called[-1] in _SHOWING_A_MESSAGE
    return any(map(idioms.is_prose, statement.words))


def _first_call(statement: Statement) -> Words:
    """The words in the name of the first function or macro that the statement calls."""
    words = tuple(word for word in statement.words if word != b"!")
    return next((name_parts(name) for name, _ in calls(words)), ())


def _steps(block: Statement) -> Iterator[Statement]:
    """All that a block holds, in order, apart from logging, handlers and its own `else`."""
    pending = idioms.body_of(block)[::-1]
    while pending:
        step = pending.pop()
        yield step
        arms = [each for each in step.children if _is_other_arm(each)]
        pending += [*idioms.body_of(step), *arms][::-1]


def _is_other_arm(statement: Statement) -> bool:
    return statement.role in _OTHER_ARMS or statement.words[:1] == (b"elif",)


def _has_effect(pair: MemberPair, step: Statement) -> bool:
    if step.is_directive and step.children:
        return False
    if step.role in EXITS:
        return step.words != (b"break",)
    if step.role is Role.IF:  # as in `if err := save(); err != nil`
        return b";" in step.words and any(calls(step.words))
    is_last = step.parent is not None and idioms.body_of(step.parent)[-1:] == [step]
    is_result = step.role is Role.PLAIN and is_last and not step.is_declaration
    return pair.does_something(step) or (is_result and step not in pair.lone)


def _rank(step: Statement) -> int:
    """Ending the program, then calls and exits, then stores, and messages last."""
    called = _first_call(step)
    if step.role is Role.PLAIN and b"".join(called) in _ENDING_THE_PROGRAM:
        return 0
    if is_message(step):
        return 4
    if step.role in (Role.RETURN, Role.THROW) or (called and not step.target):
        return 1
    return 2 if called else 3
