"""The habits of Python programmers."""

from faultcast.syntax.languages.habits import SINGLE_QUOTES, Habits, Respelling, word_set

_BRACKETS = rb"\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]"

HABITS = Habits(
    logging=rb"warnings\.warn\(|print\(.*file=sys\.stderr|traceback\.print_",
    locking=rb"(?:async)?with[\w.]*(?i:lock|mutex)\b",
    remarks=rb"override|final|no_type_check",
    annotations_wrap=True,
    respellings=(
        SINGLE_QUOTES,
        # `typing.cast(T, value)` is its value.
        Respelling(
            b"cast (",
            rb"(?<![^ ])(?<!\. )(?:(?:t|typing) \. )?cast \( (?:[^,[(]|%b)+, " % _BRACKETS,
            b"( ",
        ),
    ),
    constructors=word_set(b"__init__"),
    is_grammar_complete=True,
)
