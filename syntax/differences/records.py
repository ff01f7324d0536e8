"""What the comparison of a change finds, as plain data. Lines count from 1."""

from enum import StrEnum
from typing import NamedTuple

from msgspec import Struct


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
    DEFAULT_CHANGED = "default-changed"
    CONTRACT_CHANGED = "contract-changed"
    DECLARATION_CHANGED = "declaration-changed"
    IMPORT_CHANGED = "import-changed"
    SYNTAX_ERROR = "syntax-error"
    NEW_CODE = "new-code"
    DELETED_CODE = "deleted-code"
    STILL_USED = "still-used"
    UNDEFINED_NAME = "undefined-name"
    CALL_UNFIT = "call-unfit"
    MEMBER_UNHANDLED = "member-unhandled"
    BASE_CHANGED = "base-changed"
    CODE_CHANGED = "code-changed"  # no other kind fits


class Harmless(StrEnum):
    """Why a difference leaves the code's behaviour as it was, or matters only to people."""

    LAYOUT = "layout or comments"
    RENAMED = "renamed"
    MOVED = "moved"
    LOGGING = "logging"
    MESSAGE = "reworded message"
    NAMED_VALUE = "named value"
    FOLLOWS_SIGNATURE = "follows a signature"
    SAME_LOGIC = "same logic"
    INDEPENDENT_ORDER = "independent order"
    TYPES = "types only"
    IMPORTS = "imports"
    REMARK = "remark"
    RELEASE_NUMBER = "release number"
    TEST = "test code"


class Description(Struct, frozen=True):
    """What there is to say, before it is put in words.

    `pattern` names a sentence in `bot/report/sentences`, and `values` fill its gaps. A value is
    quoted code with its secrets masked, a number, or another description.
    """

    pattern: str
    values: tuple["str | int | Description", ...] = ()


def described(pattern: str, *values: "str | int | Description") -> Description:
    return Description(pattern, values)


class Trait(StrEnum):
    """What sets a check apart from the others of its kind."""

    HELPING_VARIABLE = "helping variable"  # a local that only one version has
    ONLY_MOVED = "only moved"  # the same code stands in another place
    REARRANGED = "rearranged"  # the other version has its calls and tests in another form
    ROUTINE = "routine"  # a new branch that only hands an error on, or checks a new parameter
    OVERRIDE = "override"  # a method that came or went, and that existing calls reach


class Lines(NamedTuple):
    """Both ends are included."""

    start: int
    end: int


class Place(NamedTuple):
    path: str
    start: int
    end: int
    function: str | None = None


class ChangedMember(Struct, frozen=True):
    """A function, field or type header that is in both versions of its file, and differs."""

    path: str
    function: str | None
    old_line: int  # where it is declared in the old file
    has_own_past: bool  # a type's header has none apart from that of its members


class Difference(Struct, frozen=True):
    """One edit. It is either a check, with a description, or tagged as harmless."""

    kind: Kind
    path: str
    start: int  # the lines of the new file at which it is shown
    end: int
    function: str | None = None
    description: Description | None = None
    harmless: Harmless | None = None
    old: Lines | None = None  # of the statement concerned, in the old file
    new: Lines | None = None
    id: str = ""  # it stays the same while the edit does
    elsewhere: tuple[Place, ...] = ()  # unchanged code that it concerns
    member: ChangedMember | None = None
    novelty: int = 0  # how many of its names and signs the whole change loses or gains
    trait: Trait | None = None
    facts: tuple[Description, ...] = ()  # what is known about the edit beyond the diff
    context: tuple[Description, ...] = ()  # more of that, sought only for the checks shown first

    @property
    def pattern(self) -> str:
        """The name of the sentence that tells it. A harmless edit has none."""
        return self.description.pattern if self.description else ""


class Comparison(Struct, frozen=True):
    """Each changed line of code in a file that has two versions lies in one of the differences."""

    differences: tuple[Difference, ...]
    members: tuple[ChangedMember, ...]
    not_compared: tuple[str, ...]  # the exceptions: files past the limits
