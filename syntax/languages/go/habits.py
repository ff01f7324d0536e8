"""The habits of Go programmers."""

from faultcast.syntax.languages.habits import Habits, word_set

HABITS = Habits(
    public=rb"\b[A-Z]\w*$",
    logging=rb"fmt\.Fprint\w*\(os\.Stderr",
    throwing_words=word_set(b"panic"),
    inferred_types=word_set(b"var"),
    number_widths={
        b"%b%d" % (kind, bits): bits
        for kind in (b"int", b"uint", b"float")
        for bits in (8, 16, 32, 64)
    },
    error_variable=b"err",
    is_grammar_complete=True,
)
