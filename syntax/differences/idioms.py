"""What a statement is for, by the words that programmers use for it in every language.

A name alone may only make a check more specific. To call an edit harmless takes more than a name.
"""

import re

from faultcast.syntax.languages.habits import word_set
from faultcast.syntax.structure.expressions import (
    ACCESSES,
    ASSIGNMENTS,
    INERT,
    KEYWORDS,
    Words,
    calls,
    closing,
    holds,
    is_name,
    is_text,
    name_parts,
)
from faultcast.syntax.structure.statements import EXITS, Role, Statement

ZERO_VALUES = word_set(b"false 0 null NULL nullptr") | {b""}  # a field has these anyway
_CONSTANT = re.compile(
    rb"-?\.?\d.*|\w{0,2}[\"'`].*|/.+/\w*|(?i:true|false|null|nil|none)|[A-Z][A-Z0-9_]+", re.DOTALL
)
_LOGGERS = word_set(b"log logger logging slog klog glog logrus timber tracer tracing")
_LEVELS = word_set(
    b"trace debug verbose info information notice warn warning error exception severe critical "
    b"fine finer finest log print v d i w e"
)
_LEVEL_ENDINGS = word_set(b"f ln w ctx context raw")
_VALIDATING = word_set(
    b"require check validate verify assert ensure authorize authorise authenticate sanitize "
    b"sanitise preconditions guard throw"
)
_LOCKING = word_set(b"lock unlock rlock runlock trylock acquire")
_CLEANING_UP = word_set(
    b"close release dispose free shutdown cancel rollback flush destroy disconnect cleanup "
    b"unregister unsubscribe recycle"
)
_CLEANUP_PAIRS = re.compile(rb"remove\w*Listener|clear(?:Timeout|Interval)|clean_?[Uu]p")
_MUTATING = word_set(
    b"add append insert put push pop poll take remove delete next read write send save set "
    b"increment decrement update create close run execute exec start stop flush clear"
)
_ASKING = word_set(b"is has enabled len length size count equals contains get should")
_FOR_PEOPLE = word_set(
    b"err error errorf exception warn warning message msg description help reason usage expect "
    b"context panic fail failure abort anyhow"
)
_RAISES = word_set(b"throw rethrow raise reraise fail reject exit abort interrupt")
_FOR_MACHINES = re.compile(
    rb"\b(?:SELECT|INSERT|UPDATE|DELETE|WHERE|AND|OR|JOIN|LIKE|ORDER BY|LIMIT)\b"
    rb"|(?i:\b(?:select\b.*\bfrom|insert into|delete from|update \w+ set|(?:create|drop) table)\b)"
)
_SENTENCE = re.compile(rb"""\w{0,2}["'`]+[A-Z][a-z']* [^|;<=^$\\]*""")
_MIN_PROSE = 12  # characters
_MIN_SENTENCE_SPACES = 3
_TELLING_WORDS = 40  # at the start of a statement, which say what it is for


def _start(statement: Statement) -> bytes:
    words = statement.words[:_TELLING_WORDS]
    return b"".join(word for word in words if word != INERT and not is_text(word))


def _called(statement: Statement) -> list[Words]:
    """The words in the name of each function that the statement calls near its start."""
    words = tuple(word for word in statement.words[:_TELLING_WORDS] if word != b"!")
    return [parts for name, _ in calls(words) if (parts := name_parts(name))]


def is_logging(statement: Statement) -> bool:
    """A log call with no other effect, or a block that holds nothing else."""
    words = statement.words
    if statement.role in (Role.IF, Role.ELSE) and statement.children:
        only_asks = all(_ASKING.intersection(name) for name in _called(statement))
        return only_asks and not changes_state(words) and all(map(is_logging, statement.children))
    if statement.role is not Role.PLAIN or statement.operator_at is not None or b"(" not in words:
        return False
    if re.match(statement.habits.logging, _start(statement)):
        return not changes_state(words[words.index(b"(") :])
    opening = _log_call(words)
    return opening is not None and not changes_state(words[opening:])


def _log_call(words: Words) -> int | None:
    """Where the arguments start, in `log.info(...)`, `logger().warn(...)` or `log_debug(...)`."""
    name, opening = next(
        ((name, at) for name, at in calls(words) if closing(words, at) == len(words) - 1),
        (b"", 0),
    )
    parts = name_parts(name)
    receiver = [name_parts(word) for word in words[: opening - 1] if is_name(word)]
    if any(names and names[-1] in _LOGGERS for names in receiver):
        level = re.sub(rb"(?<=\w{4})(?:f|ln)$", b"", parts[0]) if parts else b""
        is_level = level in _LEVELS and set(parts[1:]) <= _LEVELS | _LEVEL_ENDINGS
        return opening if is_level else None
    first = words[min(opening + 1, len(words) - 1)]
    # A function of another name than `log` needs a level too: `serverLog(LL_WARNING, "...")`.
    levels = _LEVELS.intersection((*parts, *name_parts(first if is_name(first) else b"")))
    is_log = parts in ((b"log",), (b"logf",)) or (
        b"log" in parts and any(len(level) > 3 and level != b"print" for level in levels)
    )
    has_message = any(is_text(word) and b" " in word for word in words[opening:])
    return opening if is_log and has_message else None


def changes_state(words: Words) -> bool:
    steps = (ASSIGNMENTS - {b"="}) | {b"await", b"yield"}
    return not steps.isdisjoint(words) or any(
        _MUTATING.intersection(name_parts(name)[:1]) for name, _ in calls(words)
    )


def is_validation(statement: Statement) -> bool:
    """An assertion, or a call such as `checkIndex(a)` or `Preconditions.notNull(a)`."""
    if statement.role is not Role.PLAIN or not statement.words:
        return False
    first = statement.words[0]
    is_subject = first == b"assert" or (
        first[:1].isupper() and statement.words[1:2] == (b".",) and first.lower() in _VALIDATING
    )
    # A call without arguments, such as `requireActivity()`, only fetches a value for another.
    fetches = {
        name_parts(name)
        for name, at in calls(statement.words[:-2])
        if statement.words[at + 1] == b")"
    }
    return is_subject or any(
        name[0] in _VALIDATING and name not in fetches for name in _called(statement)
    )


def is_lock(statement: Statement) -> bool:
    if statement.role not in (Role.PLAIN, Role.HOLD, Role.DEFER):
        return False
    return bool(re.match(statement.habits.locking, _start(statement))) or any(
        name[-1] in _LOCKING or name[0] in _LOCKING for name in _called(statement)
    )


def is_unlock(statement: Statement) -> bool:
    return any(name[-1].endswith(b"unlock") for name in _called(statement))


def is_cleanup(statement: Statement) -> bool:
    if statement.role in (Role.DEFER, Role.FINALLY, Role.HOLD):
        return True
    if statement.role is Role.TRY:
        return len(statement.words) > 1  # with resources
    if statement.role is not Role.PLAIN:
        return False
    start = _start(statement)
    if re.match(statement.habits.cleaning_up, start) or _CLEANUP_PAIRS.search(start):
        return True
    ends = (end for name in _called(statement)[:2] for end in (name[0], name[-1]))
    return not statement.target and not _CLEANING_UP.isdisjoint(ends)


def resources_of(cleanup: Statement) -> set[bytes]:
    """The names in a clean-up, apart from those of the functions that it calls."""
    words = [word for each in cleanup.walk() for word in each.words]
    called = {name for name, _ in calls(tuple(words))}
    keywords = (KEYWORDS - {b"in"}) | {b"defer", b"using", b"with", b"null"}  # `in` may be a stream
    return {word for word in words if is_name(word)} - called - keywords


def is_constant(word: bytes) -> bool:
    """A literal, or a name in capitals."""
    return _CONSTANT.fullmatch(word) is not None


def is_prose(word: bytes) -> bool:
    """A string of several words that is no query."""
    is_long = is_text(word) and b" " in word and len(word) > _MIN_PROSE
    return is_long and not _FOR_MACHINES.search(word)


def is_long_text(word: bytes) -> bool:
    """A string of several lines that is no query, such as a template or a page of help."""
    return b"\n" in word and is_text(word) and not _FOR_MACHINES.search(word.replace(b"\3", b" "))


def is_sentence(word: bytes) -> bool:
    """Prose that is for people wherever it stands: it starts as a sentence, and has no markup."""
    is_long = is_prose(word) and word.count(b" ") >= _MIN_SENTENCE_SPACES
    return is_long and bool(_SENTENCE.fullmatch(word)) and b" -" not in word


def is_for_people(statement: Statement, at: int) -> bool:
    """Whether the string at this place is a message, by what it is thrown in or handed to."""
    words = statement.words
    if statement.role is Role.THROW or is_validation(statement):
        return True
    holders = [name for name, opening in calls(words[:at]) if closing(words, opening) > at][-1:]
    if words[at - 1] in (b"=", b":"):  # a named argument or a field
        holders += words[max(0, at - 2) : at - 1]
    receivers = [
        words[p - 1] for p in range(1, at) if words[p] in ACCESSES and words[p + 1] in holders
    ]
    holders += [name for name in receivers if name.lower() == b"errors"]
    return any(
        _FOR_PEOPLE.intersection(name_parts(name.removesuffix(b"s"))[-1:])
        for name in (*holders, *statement.target[-1:])
    )


def is_action(statement: Statement) -> bool:
    """Whether it calls or assigns, and is more than a value or a declaration."""
    if statement.role is not Role.PLAIN or statement.is_declaration:
        return statement.role is Role.DEFER
    words = statement.words
    return statement.operator_at is not None or any(calls(words)) or _is_command(words)


def has_lambda(words: Words) -> bool:
    """A lone `->` does not count, since it reads a field in C."""
    return any(holds(words, arrow) for arrow in ((b"=>",), (b"lambda",), (b")", b"->")))


def _is_command(words: Words) -> bool:
    return len(words) > 1 and (
        words[0] in (b"del", b"delete", b"assert", b"yield", b"await", b"go")
        or words[1] in (b"<-", b"!", b"<<")
    )


def is_remark(annotation: Statement) -> bool:
    """Whether only a compiler, a checker or a reader sees the annotation."""
    return _is_named(annotation, annotation.habits.remarks)


def only_generates_code(annotation: Statement) -> bool:
    """Whether the build fails if the annotation goes while anything needs it."""
    return _is_named(annotation, annotation.habits.generators)


def is_test(member: Statement) -> bool:
    """Whether it is marked so that only a build of the tests has it."""
    return any(_is_named(each, member.habits.test_marks) for each in member.children)


def _is_named(annotation: Statement, names: bytes) -> bool:
    if annotation.role is not Role.ANNOTATION:
        return False
    pattern = rb"\W*(?:\w+\.)*(?:%b)(?:\(.*\))?\]*" % names
    return bool(re.fullmatch(pattern, _start(annotation)))


def forbids_use(annotation: Statement) -> bool:
    """Whether it deprecates something so that no use of it compiles."""
    is_deprecation = not {b"Obsolete", b"Deprecated"}.isdisjoint(annotation.words)
    return is_deprecation and not {b"true", b"ERROR", b"HIDDEN"}.isdisjoint(annotation.words)


def body_of(statement: Statement) -> list[Statement]:
    """Its own statements, without `else`, `catch` and logging."""
    others = (Role.ELSE, Role.CATCH, Role.FINALLY, Role.ANNOTATION)
    # A lambda in a condition is no part of the body.
    condition_end = statement.tokens[-1].start_byte if statement.role is Role.IF else 0
    return [
        child
        for child in statement.children
        if child.role not in others and child.words[:1] != (b"elif",)
        if not child.node.type.startswith("preproc_el")  # `#else` and `#elif`
        if is_work(child) and child.node.start_byte >= condition_end
    ]


def first_step(statement: Statement) -> Statement:
    """What to quote of it, since the word `try` tells a reader nothing."""
    while statement.role is Role.TRY and statement.children:
        statement = statement.children[0]
    return statement


def does_nothing(statement: Statement) -> bool:
    """An empty statement, or one that only gives a local variable's type."""
    words = statement.words
    is_typed_name = INERT in words and all(is_name(word) or word in (b".", INERT) for word in words)
    is_field = words[:2] == (b"self", b".") and is_typed_name
    is_annotation = statement.parent is not None and (set(words[1:]) == {INERT} or is_field)
    return (words in ((), (b"pass",)) or is_annotation) and not statement.children


def is_needless_continue(statement: Statement) -> bool:
    """Whether it is a bare `continue` after which the loop would do nothing more anyway."""
    if statement.words != (b"continue",):
        return False
    for above in statement.ancestors():
        later = above.children[above.children.index(statement) + 1 :]
        is_an_arm = statement.role in (Role.ELSE, Role.CASE) and not next_case(statement)
        if not is_an_arm and any(each.role is not Role.ELSE for each in later):
            return False
        if above.role not in (Role.IF, Role.ELSE, Role.CASE, Role.SWITCH):
            return above.role is Role.LOOP
        statement = above
    return False


def only_declares(member: Statement) -> bool:
    """Whether the member gives types or passes names on, and runs no code of its own."""
    marks = (each for each in member.children if each.role is Role.ANNOTATION)
    starts = (b" ".join(each.words[:_TELLING_WORDS]) for each in (member, *marks))
    return any(re.match(member.habits.declaring, start) for start in starts)


def is_work(statement: Statement) -> bool:
    return not (does_nothing(statement) or is_logging(statement))


def exit_of(branch: Statement) -> Statement | None:
    """The `return`, `throw` or jump with which a branch ends."""
    body = body_of(branch)
    return body[-1] if body and body[-1].role in EXITS else None


def checked_call(guard: Statement, words: Words) -> Statement | None:
    """For a guard whose `words` are `if err != nil`, the statement before it that sets `err`."""
    siblings = guard.parent.children if guard.parent else [guard]
    before = siblings[max(0, siblings.index(guard) - 1)]
    error = guard.habits.error_variable
    return (
        before
        if words[1:3] == (error, b"!=") and len(words) == 4 and error in before.target
        else None
    )


def ends_case(leaving: Statement, block: Statement) -> bool:
    """Whether it is a `break` that leaves only this case, and not the loop around it."""
    return leaving.words == (b"break",) and block.role is Role.CASE and block.habits.break_ends_case


def next_case(case: Statement) -> Statement | None:
    """The one that it falls through to, unless it breaks."""
    later = case.parent.children[case.parent.children.index(case) + 1 :] if case.parent else []
    return later[0] if later and case.node.type in case.habits.falling_cases else None


def passes_error_on(handler: Statement) -> bool:
    """Whether it throws, or hands the error to anything but a log."""
    names = [
        word for word in handler.words[1:] if word[:1].islower() and word not in (b"as", b"when")
    ]
    pending = body_of(handler)
    while pending:
        statement = pending.pop()
        if statement.role is Role.THROW or any(name in statement.words for name in names[-1:]):
            return True
        if any(_RAISES.intersection(name) for name in _called(statement)):
            return True
        pending += [child for child in statement.children if not is_logging(child)]
    return False
