"""Fuzzes the patch parser and the lexer: `python -m benchmarks.fuzz_patches -max_total_time=600`.

Each input is parsed as it is, as if git had printed it. Then its two halves become two versions of
a file, and the patch between them must rebuild the new one and lex as the whole file does.
"""

import sys
import tempfile
import warnings
from difflib import diff_bytes, unified_diff
from io import BytesIO
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["faultcast.mining"]):
    from benchmarks.fuzz_languages import check_lexer
    from faultcast.mining.git.patch_parser import parse_hunks, parse_patches
    from faultcast.mining.lines.edits import CodeHunk
    from faultcast.mining.lines.renames import find_renames
    from faultcast.syntax.languages.java.language import LANGUAGE as JAVA

SPLIT = b"\n~\n"
HEADER = b":100644 100644 a1 b2 M\tA.java\n\ndiff --git a/A.java b/A.java\nindex a1..b2 100644\n"
SEEDS = (
    HEADER + b"--- a/A.java\n+++ b/A.java\n@@ -1,2 +1 @@ f\n-a\n-b\n+c\n@@ -4,0 +4 @@\n+d\n",
    HEADER + b"@@ -1 +1 @@\n-a\n\\ No newline at end of file\n+b\n",
    HEADER + b"Binary files a/A.java and b/A.java differ\n",
    b':100644 120000 a1 b2 R090\t"\\303\\t\\".java"\t"b\\\\.java"\n',
    b"import a.b;\n/* c\n * d */ int e = 'x'; // f\n" + SPLIT + b"/** g\n*/\nint h = '\\'';\n",
    b'var a = """\n  b \\"""\n  """ + "/*";\r\n' + SPLIT + b'\xef\xbb\xbfvar c = """\n\\\n',
    b"++ a\n-- b\n@@ -1 +1 @@\n" + SPLIT + b"diff --git a b\n=\n\\ No newline at end of file\n",
)


def check(data: bytes) -> None:
    for patch in parse_patches(data):
        list(parse_hunks(patch.body))
    old, _, new = (part + b"\n" for part in data.partition(SPLIT))
    _check_patch(BytesIO(old).readlines(), BytesIO(new).readlines())
    check_lexer(JAVA.lexer, old)
    find_renames([CodeHunk(0, 0, JAVA.lexer.lex(old), JAVA.lexer.lex(new))], [JAVA])


def _check_patch(old: list[bytes], new: list[bytes]) -> None:
    [patch] = parse_patches(HEADER + b"".join(diff_bytes(unified_diff, old, new, b"a", b"b", n=0)))
    hunks = list(parse_hunks(patch.body))
    assert not patch.is_binary
    assert patch.lines_added == sum(hunk.new_count for hunk in hunks)
    for hunk in hunks:
        replaced = slice(hunk.new_start, hunk.new_start + hunk.old_count)
        assert b"".join(old[replaced]) == hunk.old_text
        old[replaced] = BytesIO(hunk.new_text).readlines()
    assert old == new


def main() -> None:
    warnings.simplefilter("ignore", DeprecationWarning)  # escapes that git never prints
    with tempfile.TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS):
            Path(corpus, str(number)).write_bytes(seed)
        atheris.Setup([sys.argv[0], "-timeout=25", *sys.argv[1:], corpus], check)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
