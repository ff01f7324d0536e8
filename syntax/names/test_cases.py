"""The tests that a file holds. A helper in a folder of tests holds none."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from faultcast.syntax.languages.imports import code_of, name_rules
from faultcast.syntax.languages.registry import is_read, language_of

# How the common frameworks of the languages that are not parsed start a test.
_IN_ANY_LANGUAGE = (
    r"(?i)^[ \t]*(@test\b|(public |void )*(def|func|function|sub) +[\"']?test|def [\"']|"
    r"\(?(it|test|describe|should|scenario|deftest|subtest)\b[ (]+[\w\"'{]|test\w*\s*\(\))|"
    r"[\"'] (in|should) [{\"]|\bdone_testing\b"
)
_HEADER = re.compile(r".{0,300}?(?=[{:]\s*\n|\n\n)|.{0,300}", re.DOTALL)
_STRING = r"\"[^\"\n]+\"|'[^'\n]+'|`[^`\n]+`"
_ANNOTATION = re.compile(r"@[\w.]+(?:\((?:[^()]|\([^()]*\))*\))?|(?m:^\s*#?\[.*?\](?=\s))")
# A test's name, as in `it("name"`, `TEST(Suite, Name)` or `void name(`.
_TITLE = re.compile(
    rf"\(\s*({_STRING})|\b[A-Z_]+\(\s*(\w[\w, ]*)\)|(?!func\b)\b(\w+) ?\((?!\s*[\"'`])|({_STRING})"
)


class TestCase(NamedTuple):
    line: int
    code: str  # without comments, layout and closing brackets


def holds_tests(path: str, text: bytes) -> bool:
    return next(_offsets(path, _code(path, text)), None) is not None


@lru_cache(maxsize=256)  # successive changes name the same tests
def test_names(path: str, text: bytes) -> frozenset[str]:
    return frozenset(_starts(path, _code(path, text)).values())


def test_cases(path: str, text: bytes) -> dict[str, TestCase]:
    """By name. Of several tests with one name, the last is given."""
    code = _code(path, text)
    names, cases, line, counted = _starts(path, code), {}, 1, 0
    for start, end in pairwise([*names, len(code)]):
        line, counted = line + code.count("\n", counted, start), start
        # A test ends at an empty line before code that is not indented further than its start.
        indent = len(re.findall(r"^[ \t]*", code[code.rfind("\n", 0, start + 1) + 1 : end])[0])
        body = re.split(rf"\n\s*\n[ \t]{{0,{indent}}}(?=\S)", code[start:end], maxsplit=1)[0]
        cases[names[start]] = TestCase(line, "".join(body.split()).rstrip("});"))
    return cases


def _code(path: str, text: bytes) -> str:
    # The lexer takes a module of tests inside a production file for a comment.
    is_lexed = is_read(path) and not language_of(path).lexer.inline_tests
    return code_of(path, text) if is_lexed else text.decode(errors="replace")


def _starts(path: str, code: str) -> dict[int, str]:
    """The name of each test, by its place in the code."""
    headers = {start: _HEADER.match(code, start) for start in _offsets(path, code)}
    return {start: _name(header[0]) for start, header in headers.items() if header}


def _offsets(path: str, code: str) -> Iterator[int]:
    pattern = name_rules(path).test_case if is_read(path) else _IN_ANY_LANGUAGE
    starts = (found.start() for found in re.finditer(pattern, code, re.MULTILINE))
    # A message may speak of `@Test`. A pattern that starts with a quotation mark closes a string.
    return (at for at in starts if code[at] == '"' or not _is_in_a_string(code, at))


def _is_in_a_string(code: str, at: int) -> bool:
    return code.count('"', code.rfind("\n", 0, at) + 1, at) % 2 == 1


def _name(header: str) -> str:
    title = _TITLE.search(_ANNOTATION.sub("", header))
    return title[title.lastindex or 0].strip("\"'`") if title else " ".join(header.split())
