import pytest

from faultcast.syntax.languages.java.language import LANGUAGE as JAVA
from faultcast.syntax.languages.java.lexical import (
    MAX_CROWDED_BRACKETS,
    MAX_OPEN_BRACKETS,
    parsable,
)
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at

START = b"class A {\n    void f() {}\n"


@pytest.mark.parametrize("opener", [b"(;", b"[;", b"{;", b"<;"])
def test_the_tree_ends_where_too_many_brackets_are_open(opener):
    source = START + opener * 400_000
    assert parsable(source) == START + opener * (MAX_OPEN_BRACKETS - 1)  # the class is open
    assert function_at(SourceFile.of(JAVA, source), 2).name == "f"


def test_crowded_statements_share_one_allowance():
    statement = b"int a = b" + b".c()" * 500 + b";"
    kept = parsable(START + statement * 100 + b"}")
    assert kept.count(statement) == MAX_CROWDED_BRACKETS // 500


def test_a_large_ordinary_file_is_whole():
    method = b"void g(int[] a) { for (int i = 0; i < a.length; i++) { h(a[i]); } }\n"
    source = START + method * 2000 + b"}"
    assert parsable(source) == source
