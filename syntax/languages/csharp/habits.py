"""The habits of C# programmers."""

from faultcast.syntax.languages.habits import (
    CLASS_CAST,
    NOT_NULL_PROMISE,
    NUMBER_WIDTHS,
    Habits,
    Respelling,
    word_set,
)

HABITS = Habits(
    public=rb"\b(?:public|(?<!private )protected)\s",
    has_properties=True,
    logging=rb"(?:Debug|Trace|Console\.Error)\.Write",
    locking=rb"lock\(|Monitor\.(?:Enter|Exit)",
    cleaning_up=rb"(?:await)?using",
    remarks=rb"Suppress\w*|Obsolete|(?:Not|Maybe|CanBe|Allow)Null\w*|Pure|Debugger\w+"
    rb"|EditorBrowsable|ExcludeFromCodeCoverage|MethodImpl|UsedImplicitly|PublicAPI",
    respellings=(
        CLASS_CAST,
        NOT_NULL_PROMISE,
        Respelling(b" . Empty", rb"(?<!\. )\b[sS]tring \. Empty\b", b'""'),
        Respelling(b" null", rb" is not null\b", b" != null"),
        Respelling(b" null", rb" is null\b", b" == null"),
    ),
    constructor_calls=word_set(b"this base"),
    thread_safety_words=word_set(b"volatile"),
    inferred_types=word_set(b"var"),
    number_widths={**NUMBER_WIDTHS, b"uint": 32, b"ulong": 64},
)
