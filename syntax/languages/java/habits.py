"""The habits of Java programmers."""

from faultcast.syntax.languages.habits import (
    CLASS_CAST,
    NUMBER_WIDTHS,
    Habits,
    Respelling,
    word_set,
)
from faultcast.syntax.languages.vocabulary import kinds

HABITS = Habits(
    public=rb"\b(?:public|protected)\s",
    logging=rb"System\.err\.|\w+\.printStackTrace\(",
    locking=rb"synchronized\(",
    remarks=rb"Override|Suppress\w*|Deprecated|(?:Non|Not)?[Nn]ull(?:able)?|VisibleForTesting"
    rb"|CheckReturnValue|CanIgnoreReturnValue|FunctionalInterface|SafeVarargs|Beta|Experimental\w*"
    rb"|Unstable\w*|Since|Generated|API|Internal\w*|Interface\w+|Gwt\w+|Pure|Contract",
    respellings=(
        CLASS_CAST,
        Respelling(b" == 0", rb"\. (?:size|length) \( \) == 0\b", b". isEmpty ( )"),
        Respelling(
            b" 0",
            rb"(?<!\. )\b((?:[\w$]+ (?:\( \) )?\. ){1,4})(?:size|length) \( \) (?:>|!=) 0\b",
            rb"! \1isEmpty ( )",
        ),
        Respelling(b"->", rb"^((?:case .*|default) )->$", rb"\1:"),
    ),
    falling_cases=kinds("switch_block_statement_group"),
    constructor_calls=word_set(b"this super"),
    thread_safety_words=word_set(b"synchronized volatile"),
    inferred_types=word_set(b"var"),
    type_synonyms={b"final": b""},
    number_widths=NUMBER_WIDTHS,
    is_grammar_complete=True,
)
