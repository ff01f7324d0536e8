"""The habits of Python programmers."""

from faultcast.syntax.languages.habits import (
    JOINED_STRINGS,
    SINGLE_QUOTES,
    Habits,
    Respelling,
    word_set,
)
from faultcast.syntax.languages.python.formatting import FORMATTING

_NESTED = rb"\([^()]*\)|\[(?:[^][]|\[(?:[^][]|\[[^][]*\])*\])*\]"

HABITS = Habits(
    imports_run=True,
    is_dynamic=True,
    has_properties=True,
    logging=rb"print\(.*file=sys\.stderr|traceback\.print_",
    locking=rb"(?:async)?with[\w.]*(?i:lock|mutex)\b",
    declaring=rb"__all__ |(?:@ |\w+ = )(?:\w+ \. )?(?:overload$|(?:TypeVar|ParamSpec) \()",
    break_ends_case=False,
    remarks=rb"override|final|no_type_check",
    annotations_wrap=True,
    module_noise=r"^(?:typing(?:_extensions)?|collections(?:\.abc)?|contextlib|re)$",
    respellings=(
        # Python 2 needed the `u` before a string, and `object` as a base class.
        Respelling(b"u", rb"""(?<![^ ])u(?=["'])""", b""),
        Respelling(b"( object )", rb"^(class \w+) \( object \)", rb"\1"),
        Respelling(b"for ", rb"^(for [\w ,]+ in )\( ([\w ,.]+ , [\w ,.]+) \)( :)?$", rb"\1\2\3"),
        Respelling(b"strict = False", rb"(\bzip \( [^()]*) , strict = False \)", rb"\1 )"),
        SINGLE_QUOTES,
        JOINED_STRINGS,
        *FORMATTING,
        Respelling(
            b" [",
            rb"(?<![^ ])(?:t|typing) \. (List|Dict|Set|Tuple|Type)(?= \[)",
            lambda alias: alias[1].lower(),
        ),
        # `typing.cast(T, value)` is its value.
        Respelling(
            b"cast (",
            rb"(?<![^ ])(?<!\. )(?:(?:t|typing) \. )?cast \( (?:[^,[(]|%b)+, " % _NESTED,
            b"( ",
        ),
    ),
    constructors=word_set(b"__init__"),
    type_synonyms={
        b"Optional": b"None",
        b"Union": b"",
        **{name.title(): name for name in word_set(b"list dict set tuple type")},
    },
    is_grammar_complete=True,
)
