"""The tests that a file holds. A helper in a folder of tests holds none."""

import re
from functools import lru_cache

from faultcast.syntax.languages.imports import code_of, name_rules
from faultcast.syntax.languages.registry import is_read

# How the common frameworks of the languages that are not parsed start a test.
_IN_ANY_LANGUAGE = (
    r"(?i)^[ \t]*(@test\b|(public |void )*(def|func|function|sub) +[\"']?test|def [\"']|"
    r"\(?(it|test|describe|should|scenario|deftest|subtest)\b[ (]+[\w\"']|test\w*\s*\(\))|"
    r"[\"'] (in|should) [{\"]|\bdone_testing\b"
)
_HEADER = re.compile(r".{0,300}?(?=[{:]\s*\n|\n\n)|.{0,300}", re.DOTALL)
_TITLE = re.compile(r"\"[^\"\n]+\"|'[^'\n]+'|`[^`\n]+`|\w+")


def holds_tests(path: str, text: bytes) -> bool:
    return bool(test_names(path, text))


@lru_cache(maxsize=256)  # successive changes name the same tests
def test_names(path: str, text: bytes) -> frozenset[str]:
    """A test's name is taken to be the longest word or string in its header."""
    if is_read(path):
        pattern, code = name_rules(path).test_case, code_of(path, text)
    else:
        pattern, code = _IN_ANY_LANGUAGE, text.decode(errors="replace")
    starts = (found.start() for found in re.finditer(pattern, code, re.MULTILINE))
    headers = (header[0] for start in starts if (header := _HEADER.match(code, start)))
    return frozenset(max(_TITLE.findall(header), key=len, default="") for header in headers)
