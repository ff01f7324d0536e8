"""How a language declares, imports and uses names. Each language has a `usage.py` with its rules.

A *place* names a position in a syntax tree as "parent_type.field". A child that has no field is
"parent_type.first" if no name stands before it, and else "parent_type.other". "parent_type.*"
stands for all children. In "outer/inner", the parent must stand in the outer place too.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple, Protocol

from msgspec import Struct

if TYPE_CHECKING:
    from tree_sitter import Node

EVERY_NAME = "*"
NEVER = "(?!)"


class Sort(Enum):
    """What a declared name stands for."""

    FUNCTION = auto()
    TYPE = auto()
    VALUE = auto()
    CASE = auto()  # a member of an enum


class Import(NamedTuple):
    """One name that a file takes from a module. `start` and `end` are offsets in the file."""

    module: str  # as written; empty for the file itself
    name: str  # in the module; empty for the module as a whole, or EVERY_NAME
    alias: str  # the name in the importing file; empty if it gets none
    start: int = 0
    end: int = 0
    is_passed_on: bool = False  # whether other files can import it from this one


class Declaration(NamedTuple):
    """One place where a name is declared."""

    name: str
    sort: Sort
    node: "Node"  # the name
    holder: "Node"  # the whole declaration
    scope: "Node | None"  # the function or type around it
    owner: str = ""  # the type of which it is a member
    is_local: bool = False


class Files(Protocol):
    """The files of a repository at one commit."""

    def __hash__(self) -> int: ...
    def __contains__(self, path: object) -> bool: ...
    def named(self, name: str) -> Sequence[str]: ...
    def in_folder(self, folder: str) -> Sequence[str]: ...
    def read(self, path: str) -> bytes: ...


class NameRules(Struct, frozen=True, eq=False):
    family: str  # the languages of one family can use each other's names
    imports: Callable[[str], Iterable[Import]]  # from code without comments
    locate: Callable[[str, str, Files], Sequence[str]]  # a module's files, given who imports it

    # The syntax tree.
    declares: Mapping[str, Sort]  # by place
    scopes: frozenset[str]  # nodes that have local names, beside the vocabulary's functions
    types: frozenset[str]  # nodes that have members
    accesses: frozenset[str]  # `a.b`
    calls: frozenset[str]
    parameters: frozenset[str]  # the list in a function's header
    patterns: frozenset[str] = frozenset()  # may stand between a name and its declaration
    wrappers: frozenset[str] = frozenset()  # stand for what is inside: `(a)`, `&a`, `List<T>`
    not_uses: frozenset[str] = frozenset()  # places of labels, keys and other such words
    unnamed_types: frozenset[str] = frozenset()  # places inside a type that has no name
    macros: frozenset[str] = frozenset()  # nodes whose inside the grammar does not read
    constructors: frozenset[str] = frozenset()  # node types, or names of methods
    adds_member: frozenset[str] = frozenset()  # places where `this.a` declares `a`
    exporter: str = ""  # if set, other files see only what is declared inside such a node
    bases: Callable[["Node"], Iterable["Node"]] = lambda _: ()  # what a type inherits from
    refine: Callable[[Declaration], Declaration | None] = lambda declaration: declaration

    # Looking a name up. The strings are regular expressions.
    separator: str = ""  # between the parts of a module's name; not a regular expression
    package: str = NEVER  # finds the name of a file's package
    package_is_folder: bool = False
    self_words: frozenset[str] = frozenset({"this"})
    base_word: str = "super"
    implicit_self: bool = False  # a method names the members of its type without `this.`
    adds_to_type: str = NEVER  # code by which another file adds members to the type TYPE
    has_extensions: bool = False  # such an added member is imported like any function
    has_overloads: bool = False
    marks_overrides: bool = False
    is_global: bool = False  # a name can come from any file, in ways that imports do not show
    calls_apart: frozenset[str] = frozenset()  # nodes in which `a.b()` and `a.b` are unrelated
    builtins: str = NEVER  # names that need no declaration
    prelude: str = NEVER  # modules that need no import
    must_be_declared: str = NEVER  # names that cannot come from anywhere out of sight
    members_must_be_declared: str = NEVER  # likewise for the members of a type
    hides_names: str = NEVER  # code by which a file or type has names that it does not declare
    private: str = NEVER  # in the header of what no other file can use
    test_case: str = NEVER  # the start of a test that a runner finds, but not of a helper

    # Calls.
    keyword_argument: str = NEVER
    spread_argument: str = r"\.\.\.|.*\.\.\.$"
    checks_argument_count: bool = True
    asynchronous: str = r"\basync\b"  # in a function's header
    waits_unmarked: bool = False  # an asynchronous caller waits with no `await`
    nothing: str = "null"


def places(sort: Sort, listed: str) -> dict[str, Sort]:
    return dict.fromkeys(listed.split(), sort)


def children_of(node: "Node", *types: str) -> list["Node"]:
    return [child for child in node.named_children if child.type in types]


def word_of(node: "Node | None") -> str:
    return (node.text or b"").decode(errors="replace") if node else ""


def renamed_items(listed: str, separator: str = r"\s+as\s+") -> Iterable[tuple[str, str]]:
    """Each name and its alias in a list such as `a, b as c`."""
    for item in listed.split(","):
        if (names := re.split(separator, item.strip()))[0]:
            yield names[0], names[-1]


def folder_of(path: str) -> str:
    return path.rpartition("/")[0]


def ending_with(files: Files, ending: str) -> list[str]:
    """The paths whose last parts are `ending`."""
    named, last_parts = files.named(ending.rpartition("/")[2]), f"/{ending}"
    return [path for path in named if path.endswith(last_parts) or path == ending]


def nearest(paths: Sequence[str], importer: str) -> list[str]:
    """Those of the paths that share the most leading folders with the importer."""

    def shared(path: str) -> int:
        pairs = zip(path.split("/")[:-1], importer.split("/")[:-1], strict=False)
        return [*(one == other for one, other in pairs), False].index(False)

    most = max(map(shared, paths), default=0)
    return [path for path in paths if shared(path) == most]
