"""The habits of Kotlin programmers."""

from faultcast.syntax.languages.habits import NUMBER_WIDTHS, Habits, word_set
from faultcast.syntax.languages.java.habits import HABITS as JAVA

HABITS = Habits(
    public=rb"(?s)^(?!.*\b(?:private|internal|override|actual)\s)",
    has_properties=True,
    logging=JAVA.logging,
    locking=rb"synchronized\(",
    cleaning_up=rb".*\.use\b",
    break_ends_case=False,
    remarks=JAVA.remarks + rb"|OptIn|SinceKotlin",
    idle_breaks=rb"(@[\w.:]+(?:\([^()\n]*\))?|[(,=]|->)\n|\n(?=\w*constructor\(|[.)])",
    declaring=rb"@ file : ",
    constructor_calls=word_set(b"this super"),
    number_widths={name.title(): bits for name, bits in NUMBER_WIDTHS.items()},
    error_discards=word_set(b"runCatching getOrNull"),
)
