"""The habits of C and C++ programmers."""

from faultcast.syntax.languages.habits import (
    JOINED_STRINGS,
    NUMBER_WIDTHS,
    Habits,
    Respelling,
    word_set,
)
from faultcast.syntax.languages.vocabulary import kinds

# A macro's body is one word, in which a space is written as \3. Brackets need none beside them.
_MACRO_LAYOUT = Respelling(
    b"#define",
    rb'(?P<string>"(?:[^"\\]|\\.)*")|(?P<mark>[(),;{}])(?:\x03|\\\r?\n|\t)+|(?:\x03|\\\r?\n|\t)+(?=[(),;{}])',
    rb"\g<string>\g<mark>",
)

HABITS = Habits(
    logging=rb"(?:std::)?c(?:err|log)<<|fprintf\(stderr|[DV]?LOG\(\w+\)<<",
    locking=rb".*(?:lock_guard|unique_lock|scoped_lock|shared_lock|MutexLock)",
    cleaning_up=rb"delete|fclose\(",
    remarks=rb"nodiscard|maybe_unused|deprecated|fallthrough|likely|unlikely",
    respellings=(
        _MACRO_LAYOUT,
        JOINED_STRINGS,
        Respelling(b"( void )", rb"^\( void \) (?=\w+ \()", b""),
        Respelling(b"nullptr", rb"\bnullptr\b", b"NULL"),
    ),
    falling_cases=kinds("case_statement"),
    thread_safety_words=word_set(b"volatile thread_local"),
    inferred_types=word_set(b"auto"),
    number_widths={
        **NUMBER_WIDTHS,
        **{b"%bint%d_t" % (sign, bits): bits for sign in (b"", b"u") for bits in (8, 16, 32, 64)},
        b"size_t": 64,
    },
)
