"""The habits of JavaScript and TypeScript programmers."""

from faultcast.syntax.languages.habits import (
    NOT_NULL_PROMISE,
    SINGLE_QUOTES,
    Habits,
    Respelling,
    word_set,
)
from faultcast.syntax.languages.vocabulary import kinds

HABITS = Habits(
    logging=rb"console\.",
    annotations_wrap=True,
    module_noise=r"^node:|(?:/index)?(?:\.[mc]?[jt]sx?)?$",
    respellings=(
        SINGLE_QUOTES,
        NOT_NULL_PROMISE,
        Respelling(b" ) =>", rb"\( (\w+) \) =>", rb"\1 =>"),
    ),
    falling_cases=kinds("switch_case switch_default"),
    constructors=word_set(b"constructor"),
    constructor_calls=word_set(b"super"),
    inferred_types=word_set(b"var let const"),
)
