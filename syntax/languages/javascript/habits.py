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
    imports_run=True,
    is_dynamic=True,
    has_properties=True,
    logging=rb"console\.|debug\(",
    declaring=rb"(?:export |declare )*(?:type|interface) \w|export (?:type )?[{*].* from ",
    annotations_wrap=True,
    module_noise=r"^node:|(?:/index)?(?:\.[mc]?[jt]sx?)?$",
    respellings=(
        SINGLE_QUOTES,
        NOT_NULL_PROMISE,
        # As in an import, a module is the same with and without its extension.
        Respelling(b"require (", rb'(\brequire \( "\.[^"]*?)(?:/index)?(?:\.[mc]?js)?"', rb'\1"'),
        Respelling(b'"node:', rb'(\b(?:require|import) \( ")node:', rb"\1"),
        Respelling(
            b"typeof ",
            rb'\btypeof (\w+(?: \. \w+| \[ \w+ \])+) ([=!]==) "undefined"',
            rb"\1 \2 undefined",
        ),
        Respelling(b" ) =>", rb"\( (\w+) \) =>", rb"\1 =>"),
    ),
    falling_cases=kinds("switch_case switch_default"),
    constructors=word_set(b"constructor"),
    constructor_calls=word_set(b"super"),
    inferred_types=word_set(b"var let const"),
)
