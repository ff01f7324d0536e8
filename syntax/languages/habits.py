"""How programmers in one language log, lock, clean up and say the same thing in two ways.

Each language's folder has a `habits.py`. Habits that all languages share, such as calling a
method named `close`, are in `syntax/differences/idioms.py`.
"""

import re
from collections.abc import Callable, Mapping
from typing import NamedTuple

from msgspec import Struct, field

NEVER = rb"(?!)"


def word_set(listed: bytes) -> frozenset[bytes]:
    return frozenset(listed.split())


class Respelling(NamedTuple):
    """Rewrites one way to say a thing as another. It applies to words joined by spaces."""

    sign: bytes  # text without which the pattern cannot match, for speed
    pattern: bytes
    replacement: bytes | Callable[[re.Match[bytes]], bytes]


CLASS_CAST = Respelling(
    b" ) ",
    rb"(?:(?<=[(,=?:] )|(?<=return )|^)"
    rb"\( (?:[a-z]\w* \. )*[A-Z]\w*(?: \. \w+)*(?: \[ \])* \) (?=[\w(])",
    b"",
)
NOT_NULL_PROMISE = Respelling(b" !", rb"(?<=[\w)\]]) !(?= [.),]|$)", b"")
SINGLE_QUOTES = Respelling(b"'", rb"""(?<![^ ])(\w{0,2})'([^ '"]*)'(?![^ ])""", rb'\1"\2"')
JOINED_STRINGS = Respelling(b'" "', rb'" "', b"")  # a space within a string is no space here
NUMBER_WIDTHS = {b"byte": 8, b"short": 16, b"int": 32, b"float": 32, b"long": 64, b"double": 64}


class Habits(Struct, frozen=True, eq=False):
    # Patterns for the start of a statement, written without spaces or strings.
    logging: bytes = NEVER
    locking: bytes = NEVER
    cleaning_up: bytes = NEVER

    declaring: bytes = NEVER  # the first words, with spaces, of a member that runs no code
    public: bytes = NEVER  # a declaration up to its name, if other projects may use it
    remarks: bytes = NEVER  # the names of annotations that only a compiler or a reader sees
    generators: bytes = NEVER  # those of annotations that only add code, which others call by name
    test_marks: bytes = NEVER  # those of annotations that keep a member out of the program
    cleans_up_on_exit: bool = False  # leaving a block releases all that it took
    annotations_wrap: bool = False  # each wraps the next, so their order matters
    imports_run: bool = False  # importing a module runs its code
    is_dynamic: bool = False  # any value can be tested or returned, whatever its type
    has_properties: bool = False  # a store into an object may run a setter
    module_noise: str = "(?!)"  # parts of a module's name without which it is the same module
    # Line breaks without a meaning, for a grammar that is misled by them. Group 1 is what stays.
    idle_breaks: bytes = rb"((?!))"
    respellings: tuple[Respelling, ...] = ()
    throwing_words: frozenset[bytes] = frozenset()  # besides `throw` and `raise`
    break_ends_case: bool = True  # or else it ends the loop around the case
    falling_cases: frozenset[str] = frozenset()  # types of node that run on into the next case

    constructors: frozenset[bytes] = frozenset()  # their names, besides that of the type
    constructor_calls: frozenset[bytes] = frozenset()  # with which one constructor calls another
    thread_safety_words: frozenset[bytes] = frozenset()
    inferred_types: frozenset[bytes] = frozenset()  # words that stand for any type
    type_synonyms: Mapping[bytes, bytes] = field(default_factory=dict)  # b"" for a needless word
    number_widths: Mapping[bytes, int] = field(default_factory=dict)  # in bits

    error_variable: bytes = b""  # the usual name of a returned error
    error_operator: bytes = b""  # it hands an error to the caller
    error_discards: frozenset[bytes] = frozenset()  # calls that drop an error

    is_grammar_complete: bool = False  # valid code hardly ever fails to parse
