"""One thing that now behaves differently."""

from dataclasses import dataclass
from enum import StrEnum

from faultcast.syntax.structure.statements import Statement


class Kind(StrEnum):
    GUARD_REMOVED = "guard-removed"
    VALIDATION_REMOVED = "validation-removed"
    LOCK_REMOVED = "lock-removed"
    CLEANUP_REMOVED = "cleanup-removed"
    ANNOTATION_REMOVED = "annotation-removed"
    BRANCH_REMOVED = "branch-removed"
    STATEMENT_REMOVED = "statement-removed"
    CONDITION_CHANGED = "condition-changed"
    BOUND_CHANGED = "bound-changed"
    CONSTANT_CHANGED = "constant-changed"
    ARGUMENT_CHANGED = "argument-changed"
    RETURN_CHANGED = "return-changed"
    VALUE_CHANGED = "value-changed"
    CALL_CHANGED = "call-changed"
    EXIT_ADDED = "exit-added"
    CONDITION_ADDED = "condition-added"
    BRANCH_ADDED = "branch-added"
    STATEMENT_ADDED = "statement-added"
    EXCEPTION_SWALLOWED = "exception-swallowed"
    ORDER_CHANGED = "order-changed"
    FIX_UNDONE = "fix-undone"
    COPY_MISSED = "copy-missed"


@dataclass(frozen=True)
class Finding:
    kind: Kind
    text: str  # one sentence, with code between backticks
    old: Statement | None
    new: Statement | None
    words_changed: int = 0
    follows_declaration: bool = False  # it uses something that the change declares or redeclares


Said = tuple[Kind, str]  # a finding's kind and text
