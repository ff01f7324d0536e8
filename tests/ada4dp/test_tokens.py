import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.syntax.languages.java.language import LANGUAGE as JAVA
from faultcast.syntax.languages.source import SourceFile, Tokens

SOURCE = b"""package a;
import java.util.List;
class Box<T> {
  int size;
  Box(int n) { super(); }
  // if (comment) call();
  List<? extends T> take(String key) {
    if (key.trim().isEmpty() || size > 0) throw new a.b.Oops("for");
    else return size > 1 ? new ArrayList<T>() : null;
  }
}
"""


def words(source):
    return SourceFile.of(JAVA, source).tokens().words


def test_declarations_invocations_and_control_flow_come_in_order_with_their_lines():
    tokens = SourceFile.of(JAVA, SOURCE).tokens()
    assert list(zip(tokens.lines, tokens.words, strict=True)) == [
        (3, "class Box"),
        (4, "var size"),
        (5, "constructor Box"),
        (5, "arg n"),
        (5, ".super"),
        (7, "method take"),
        (7, "arg key"),
        *((8, word) for word in ("if", ".trim", ".isEmpty", "||", "throw", "new Oops")),
        *((9, word) for word in ("else", "return", "?", "new ArrayList")),
    ]


def test_new_syntax():
    source = b"record P(int x) { P { f(switch (x) { case 1 -> A::b; default -> { yield 2; } }); } }"
    assert words(source) == (
        *("class P", "arg x", "constructor P", ".f"),
        *("switch", "case", "->", "::", "->", "yield"),
    )


@pytest.mark.parametrize(
    "saved", [b"\xef\xbb\xbf" + SOURCE, SOURCE.replace(b"\n", b"\r\n"), SOURCE + b"// caf\xe9"]
)
def test_the_way_a_file_was_saved_changes_nothing(saved):
    assert SourceFile.of(JAVA, saved).tokens() == SourceFile.of(JAVA, SOURCE).tokens()


def test_an_empty_file_has_no_words():
    assert SourceFile.of(JAVA, b"").tokens() == Tokens((), ())


def test_a_syntax_error_keeps_the_other_words():
    assert words(b"class A { void f() { g() } }") == ("class A", "method f", ".g")


def test_deeply_nested_calls_are_all_read():
    source = b"class A { int x = " + b"f(" * 400 + b")" * 400 + b"; }"
    assert words(source).count(".f") == 400


@given(st.integers(0, len(SOURCE)), st.integers(0, 40))
def test_lines_are_ordered_and_in_the_file_when_text_is_missing(start, length):
    source = SOURCE[:start] + SOURCE[start + length :]
    lines = SourceFile.of(JAVA, source).tokens().lines
    assert list(lines) == sorted(lines)
    assert all(1 <= line <= source.count(b"\n") + 1 for line in lines)
