import pytest

from faultcast.syntax.languages.java.language import LANGUAGE as JAVA
from faultcast.syntax.languages.java.lexical import MAX_BRACKETS, parsable
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at

SOURCE = """\
class A {  // caf\u00e9
    /** Not part of the span. */
    A() {}

    @Override
    void run() {
        go(new Task() {
            void inner() {}
        });
    }

    record R(int x) {
        R {} }
    interface I {
        void bare(); }
}
"""
SPANS = [("A", 3, 3), ("run", 5, 10), ("R", 13, 13), ("bare", 15, 15)]


def spans(source):
    file = SourceFile.of(JAVA, source)
    found = (function_at(file, line + 1) for line in range(len(file.lines)))
    return [(it.name, it.start, it.end) for it in dict.fromkeys(filter(None, found))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "latin-1"])
@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_spans(encoding, ending):
    assert spans(SOURCE.replace("\n", ending).encode(encoding)) == SPANS


def test_a_carriage_return_ends_a_comment_but_no_line():
    assert spans(b"class A { // one\r int a;\nvoid f() {} }") == [("f", 2, 2)]


def test_methods_around_a_syntax_error():
    source = b"class A {\nA() { check(); super(); }\nvoid f() { int = ; }\nvoid g() {}\n}"
    assert spans(source) == [("A", 2, 2), ("f", 3, 3), ("g", 4, 4)]


@pytest.mark.parametrize(
    "first",
    [
        b"void f(byte[] @N ... parts) {}",
        b'void f(String @a.N("...") @M... parts) {}',
        rb"void \u0066() { // \u000a }",
        rb"void f() { /* \u002a/ g('\u005c\u005c'); }",
    ],
)
def test_rare_syntax_is_parsed_and_lines_keep_their_numbers(first):
    source = b"class A {\n%b\nvoid caf\\u00e9\\ud835\\udc00() {} }" % first
    assert not JAVA.parse(source).root_node.has_error
    assert spans(source) == [("f", 2, 2), ("caf\u00e9\U0001d400", 3, 3)]


def test_an_escape_inside_a_literal_is_left_as_it_is():
    source = rb"""class A { char c = '\u0000'; String s = "\u00e9\\u0022"; }"""
    assert parsable(source) == source


def test_no_methods():
    assert spans(b"") == spans(b"/* " * 50_000) == spans(b"a<" * 50_000) == []


@pytest.mark.parametrize(("calls", "is_kept"), [(MAX_BRACKETS, True), (MAX_BRACKETS + 1, False)])
def test_a_statement_past_the_limit_is_blanked_and_lines_keep_their_numbers(calls, is_kept):
    source = b"class A {\nvoid f() { x%s; }\nvoid g() {} }" % (b'.add("(")\n' * calls)
    assert (b"add" in JAVA.parse(source).root_node.text) == is_kept
    assert spans(source) == [("f", 2, calls + 2), ("g", calls + 3, calls + 3)]
