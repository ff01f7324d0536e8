"""What a statement is for, by the words that programmers use for it."""

import re

from faultcast.syntax.structure.expressions import INERT, Words, calls, is_text
from faultcast.syntax.structure.statements import EXITS, Role, Statement

_LOGGING = re.compile(
    rb"(?:(?:this|self|\w)(?:\.|->))?"
    rb"(?:(?:\w+\.)?\w*(?:log|logger|logging|tracing|timber)[_\d]?(?:\(\))?(?:\??\.|::|->)"
    rb"|(?:std::)?c(?:out|err)<<|system\.(?:out|err)\.|console\.|(?:debug|trace)\.write"
    rb"|warnings\.warn|fmt\.print|(?:fmt\.)?fprint\w*\((?:os\.|std)|\w+\.printstacktrace\("
    rb"|(?:\w+\.)?\w*log(?:_?(?:debug|info|warn\w*|error|trace|f|raw))?!?\("
    rb"|(?:\w+\.)?(?:debug|info|warn|warning|trace)(?:f|ln)?!?\(|e?print(?:ln|f)?!?\("
    rb"|(?:error|event)!\(|(?:\w+_)?log_[a-z]+\()"
)
_NOT_LOGGING = re.compile(
    rb"(?:dia|cata|back|\bb|ana|pro|epi|commit_?|change_?|txn?_?|edit_?|bin|write|read|math\.)log"
    rb"|log_(?:in|out|on|off)\("
)
_VALIDATION = re.compile(
    rb"(?:^|[.=(:])_?(?:require|check|validate|verify|assert|ensure|authori[sz]e|authenticate|saniti[sz]e|throwif)\w*!?[(.]"
    rb"|^assert|^(?:preconditions|objects\.require|guard\.|args\.)"
)
_LOCK = re.compile(
    rb"(?:^|[._>:])(?:r|un|run|try_?)?lock(?:interruptibly)?\(|mutex_(?:un)?lock|(?:lock_guard|unique_lock|scoped_lock|mutexlock)"
    rb"|\.acquire\(|monitor\.(?:enter|exit)|withlock|^(?:synchronized|lock)\(|^with[\w.]*(?:lock|mutex)"
)
_CLEANUP = re.compile(
    rb"(?:^|[.>:])(?:close|release|dispose|free|shutdown|cancel|rollback|flush|destroy|disconnect"
    rb"|clean_?up|unregister|unsubscribe|remove\w*listener|clear(?:timeout|interval)|recycle)\w*\("
    rb"|(?:close|release|free|destroy|cleanup|(?<!\w)drop)\(|^delete"
)
# Annotations that only speak to a compiler, a checker or a reader.
_REMARK = re.compile(
    rb"\W*(?:[\w.]+\.)?(?:override|suppress\w*|deprecated|(?:non|not)?null(?:able)?|visiblefortesting|checkreturnvalue"
    rb"|canignore\w*|functionalinterface|safevarargs|beta|experimental\w*|unstable\w*|since\w*|inline|allow|expect|doc|derive"
    rb"|obsolete|optin|must_use|staticmethod|generated|param|jvm\w+|api|internal\w*|interface\w+|gwt\w+|pure|contract)\b"
)
_SAFETY_WORDS = (b"synchronized", b"volatile")
_FOR_PEOPLE = re.compile(
    rb"err|exception|warn|message|msg|descri|help|reason|usage|expect\(|\.context\(|panic|fail|report|abort"
)
_RAISES = re.compile(rb"(?i)throw|raise|^fail|^reject|^exit|^abort|^interrupt$")
_FALLING = ("switch_block_statement_group", "case_statement", "switch_case", "switch_default")
_FOR_MACHINES = re.compile(
    rb"(?i)\b(?:select|insert|update|delete|create|where)\b| --?[a-z]|[|;<=]"
)
_MIN_PROSE = 12  # characters
_MIN_SENTENCE_SPACES = 3
_TELLING_WORDS = 40  # at the start of a statement, which say what it is for


def _text(statement: Statement) -> bytes:
    words = statement.words[:_TELLING_WORDS]
    return b"".join(word for word in words if word != INERT and not is_text(word)).lower()


def is_logging(statement: Statement) -> bool:
    """A log call, or a block that holds nothing else."""
    if statement.role in (Role.IF, Role.ELSE, Role.LOOP) and statement.children:
        return all(map(is_logging, statement.children))
    if statement.role is not Role.PLAIN:
        return False
    text = _text(statement)
    found = _LOGGING.match(text)
    is_logger = b"=" in text and (b"loggerfactory" in text or b"getlogger(" in text)
    return is_logger or (found is not None and not _NOT_LOGGING.search(found[0]))


def is_validation(statement: Statement) -> bool:
    return statement.role is Role.PLAIN and bool(_VALIDATION.search(_text(statement)))


def is_lock(statement: Statement) -> bool:
    return statement.role in (Role.PLAIN, Role.HOLD, Role.DEFER) and bool(
        _LOCK.search(_text(statement).removeprefix(b"defer"))
    )


def is_cleanup(statement: Statement) -> bool:
    if statement.role in (Role.DEFER, Role.FINALLY, Role.HOLD):
        return True
    if statement.role is Role.TRY:
        return len(statement.words) > 1  # with resources
    return statement.role is Role.PLAIN and bool(_CLEANUP.search(_text(statement)))


def is_prose(word: bytes) -> bool:
    return is_text(word) and b" " in word and len(word) > _MIN_PROSE


def is_sentence(word: bytes) -> bool:
    """Prose wherever it stands: several words, with no sign of a query, a command or markup."""
    is_long = is_prose(word) and word.count(b" ") >= _MIN_SENTENCE_SPACES
    return is_long and not _FOR_MACHINES.search(word)


def tells_people(statement: Statement) -> bool:
    """Whether the prose in it is a message, and not a query or a command."""
    is_message = statement.role in (Role.THROW, Role.ANNOTATION) or is_validation(statement)
    return is_message or bool(_FOR_PEOPLE.search(_text(statement)))


def is_action(statement: Statement) -> bool:
    """Whether it calls or assigns, and is more than a value or a declaration."""
    if statement.role is not Role.PLAIN or statement.is_declaration:
        return statement.role is Role.DEFER
    words = statement.words
    return statement.operator_at is not None or any(calls(words)) or _is_command(words)


def _is_command(words: Words) -> bool:
    return len(words) > 1 and (
        words[0] in (b"del", b"delete", b"assert", b"yield", b"await", b"go")
        or words[1] in (b"<-", b"!", b"<<")
    )


def is_remark(annotation: Statement) -> bool:
    return bool(_REMARK.match(_text(annotation)))


def lost_safety_word(old: Statement, new: Statement) -> bytes | None:
    return next(
        (word for word in _SAFETY_WORDS if word in old.words and word not in new.words), None
    )


def body_of(statement: Statement) -> list[Statement]:
    """Its own statements, without `else`, `catch` and logging."""
    others = (Role.ELSE, Role.CATCH, Role.FINALLY, Role.ANNOTATION)
    return [
        child
        for child in statement.children
        if child.role not in others and child.words[:1] != (b"elif",)
        if child.words not in ((), (b"pass",)) and not is_logging(child)
    ]


def exit_of(branch: Statement) -> Statement | None:
    """The `return`, `throw` or jump with which a branch ends."""
    body = body_of(branch)
    return body[-1] if body and body[-1].role in EXITS else None


def checked_call(guard: Statement, words: Words) -> Statement | None:
    """For a guard whose `words` are `if err != nil`, the statement before it that sets `err`."""
    siblings = guard.parent.children if guard.parent else [guard]
    before = siblings[max(0, siblings.index(guard) - 1)]
    return before if words[1:] == (b"err", b"!=", b"nil") and b"err" in before.target else None


def next_case(case: Statement) -> Statement | None:
    """The one that it falls through to, unless it breaks."""
    later = case.parent.children[case.parent.children.index(case) + 1 :] if case.parent else []
    return later[0] if later and case.node.type in _FALLING else None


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
        if any(_RAISES.search(name) for name, _ in calls(statement.words)):
            return True
        pending += [child for child in statement.children if not is_logging(child)]
    return False
