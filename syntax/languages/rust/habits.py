"""The habits of Rust programmers."""

import re

from faultcast.syntax.languages.habits import Habits, Respelling, word_set


def _inline_arguments(call: re.Match[bytes]) -> bytes:
    """Rewrites `"{} {:?}", a, b` as `"{a} {b:?}"`."""
    names, gap = call[2].split(b" , ")[1:], rb"(?<!\{)\{(?=[:}])"
    if len(re.findall(gap, call[1])) != len(names):
        return call[0]
    return re.sub(gap, lambda _: b"{" + names.pop(0), call[1])


HABITS = Habits(
    public=rb"^pub\s",
    logging=rb"(?:\w+::)?(?:trace|debug|info|warn|error|event|eprint(?:ln)?)!\(",
    cleaning_up=rb"(?:\w+::)*drop\(",
    cleans_up_on_exit=True,
    break_ends_case=False,
    remarks=rb"inline|allow|expect|warn|doc|must_use|deprecated|cold|track_caller",
    generators=rb"derive",
    test_marks=rb"(?:\w+::)?test|cfg\(test\)",
    module_noise=r"^(?:std|core|alloc)\b",
    respellings=(
        # A pattern borrows its parts with `ref`, or because what it matches is borrowed.
        Respelling(b"ref ", rb"\bref (?:mut )?", b""),
        Respelling(b"match ", rb"\bmatch (?:& (?:mut )?|\* )", b"match "),
        Respelling(b" let ", rb"^((?:if|while) let .*? = )(?:& (?:mut )?|\* )", rb"\1"),
        # The prelude has these.
        Respelling(b"mem ::", rb"\b(?:(?:std|core) :: )?mem :: (?=size_of|align_of|drop\b)", b""),
        # What Clippy asks for.
        Respelling(b"map_or ( false", rb"\bmap_or \( false , ", b"is_some_and ( "),
        Respelling(b"is_some_and", rb"\bok \( \) \. is_some_and\b", b"is_ok_and"),
        Respelling(
            b"assert_eq", rb"^(\w*assert)_eq ! \( ([^,]+) , ([^,]+) \)$", rb"\1 ! ( \2 == \3 )"
        ),
        Respelling(b"! (", rb'(?<![^ ])("[^ ]*")((?: , \w+)+)(?= \))', _inline_arguments),
    ),
    throwing_words=word_set(b"panic bail"),
    number_widths={
        b"%b%d" % (kind, bits): bits for kind in (b"i", b"u", b"f") for bits in (8, 16, 32, 64)
    },
    error_operator=b"?",
    error_discards=word_set(b"ok unwrap_or unwrap_or_default"),
    is_grammar_complete=True,
)
