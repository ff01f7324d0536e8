"""The habits of Rust programmers."""

from faultcast.syntax.languages.habits import Habits, word_set

HABITS = Habits(
    logging=rb"(?:\w+::)?(?:trace|debug|info|warn|error|event|eprint(?:ln)?)!\(",
    cleaning_up=rb"(?:\w+::)*drop\(",
    remarks=rb"inline|allow|expect|warn|doc|must_use|deprecated|cold|track_caller",
    module_noise=r"^(?:std|core|alloc)\b",
    throwing_words=word_set(b"panic bail"),
    number_widths={
        b"%b%d" % (kind, bits): bits for kind in (b"i", b"u", b"f") for bits in (8, 16, 32, 64)
    },
    error_operator=b"?",
    error_discards=word_set(b"ok unwrap_or unwrap_or_default"),
    is_grammar_complete=True,
)
