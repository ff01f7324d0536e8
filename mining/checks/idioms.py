"""What a statement is for, by the words that programmers use for it."""

import re

from faultcast.mining.syntax.statements import EXITS, Role, Statement

_LOGGING = re.compile(
    rb"(?:if ?\(?!?)?(?:(?:this|self|\w)\.)?"
    rb"(?:\w*(?:log|logger|logging|tracing|timber)\w?(?:\(\))?(?:\.|::|->)"
    rb"|(?:std::)?c(?:out|err)<<|system\.(?:out|err)\.|console\.|debug\.write|warnings\.warn|fmt\.f?print"
    rb"|(?:\w+\.)?(?:\w*_?log(?:_?(?:debug|info|warn\w*|error|trace|f))?|(?:debug|info|warn|trace)f?|e?print(?:ln|f)?)!?\("
    rb"|error!\(|\w+\.printstacktrace\(|\w*log_\w+\()"
)
_NOT_LOGGING = re.compile(rb"(?:dia|cata|back|b|ana|pro|epi|commit_?|change_?|tx_?)log")
_VALIDATION = re.compile(
    rb"(?:^|[.=(:])_?(?:require|check|validate|verify|assert|ensure|authori[sz]e|authenticate|saniti[sz]e|throwif)\w*!?[(.]"
    rb"|^assert|^(?:preconditions|objects\.require|guard\.|args\.)"
)
_LOCK = re.compile(
    rb"(?:^|[._>:])(?:r|un|run|try_?)?lock(?:interruptibly)?\(|mutex_(?:un)?lock|(?:lock_guard|unique_lock|scoped_lock|mutexlock)"
    rb"|\.acquire\(|monitor\.(?:enter|exit)|withlock|^(?:synchronized|lock)\(|^with[\w.]*(?:lock|mutex)"
)
_CLEANUP = re.compile(
    rb"(?:^|[._>:])(?:close|release|dispose|free|shutdown|cancel|rollback|flush|destroy|disconnect"
    rb"|clean_?up|unregister|unsubscribe|remove\w*listener|clear(?:timeout|interval)|recycle|drop|fclose)\w*\("
    rb"|^delete"
)
# Annotations that only speak to a compiler, a checker or a reader.
_REMARK = re.compile(
    rb"\W*(?:[\w.]+\.)?(?:override|suppress\w*|deprecated|(?:non|not)?null(?:able)?|visiblefortesting|checkreturnvalue"
    rb"|canignore\w*|functionalinterface|safevarargs|beta|experimental\w*|unstable\w*|since\w*|inline|allow|expect|doc|derive"
    rb"|obsolete|optin|must_use|staticmethod|generated|param|jvm\w+|api|internal\w*|interface\w+|gwt\w+|pure|contract)\b"
)
_SAFETY_WORDS = (b"synchronized", b"volatile")
_ASSIGNMENTS = frozenset(b"= := += -= *= /= |= &= ^= <<= >>= %= ++ --".split())


def _text(statement: Statement) -> bytes:
    return b"".join(word for word in statement.words[:40] if word[:1] not in b"\"'`").lower()


def is_logging(statement: Statement) -> bool:
    """A log call, or a block that holds nothing else."""
    if statement.role in (Role.IF, Role.ELSE, Role.LOOP) and statement.children:
        return all(map(is_logging, statement.children))
    text = _text(statement)
    found = _LOGGING.match(text)
    is_logger = b"loggerfactory" in text or b"getlogger(" in text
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
        it
        for it in statement.children
        if it.role not in others and it.words[:1] != (b"elif",) and not is_logging(it)
    ]


def exit_of(branch: Statement) -> Statement | None:
    """The `return`, `throw` or jump with which a branch ends."""
    body = body_of(branch)
    return body[-1] if body and body[-1].role in EXITS else None


def assignment_at(statement: Statement) -> int | None:
    """The place of the operator, if the statement assigns."""
    depth = 0
    for at, word in enumerate(statement.words):
        depth += (word in (b"(", b"[")) - (word in (b")", b"]"))
        if not depth and word in _ASSIGNMENTS:
            return at
    return None


def is_declaration(statement: Statement) -> bool:
    kind = statement.node.type
    return "declaration" in kind or "_item" in kind or "definition" in kind or "parameters" in kind
