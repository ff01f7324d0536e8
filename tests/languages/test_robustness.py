"""Generated input, seeded. benchmarks/fuzz_languages.py and benchmarks/limits go further."""

from random import Random

import pytest

import faultcast
from benchmarks.fuzz_languages import MARKS, check_lexer, fuzz_once, growth, jumble, path_of
from benchmarks.limits.inputs import in_one_method
from benchmarks.limits.shapes import text_of
from faultcast.syntax.languages import parsing
from faultcast.syntax.languages.registry import LANGUAGES, language_of, load_language
from faultcast.syntax.languages.source import SourceFile

# Languages that share a lexer are tried once.
LEXERS = list({load_language(entry).lexer: entry for entry in LANGUAGES}.values())


@pytest.mark.parametrize("entry", LEXERS)
def test_lexing_keeps_lines_and_can_resume(entry):
    random, lexer = Random(entry), load_language(entry).lexer
    for _ in range(1500):
        check_lexer(lexer, jumble(random))


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.rs", b'#[cfg(test)]\nmod t {\n    const A: &str = "\n}\n";\n}\nfn f() {}\n'),
        ("a.py", b'"a\\\n\n    b\n'),
        ("a.py", b'"""\n""".join(\n"""\n""")\n'),
        ("a.js", b"x = `a\nb${\nc}\n`\n"),
    ],
)
def test_resuming_in_rare_places(path, text):
    check_lexer(language_of(path).lexer, text)


@pytest.mark.parametrize("entry", LEXERS)
def test_reading_takes_linear_time(entry):
    """At this size, linear time is milliseconds and quadratic time several seconds."""
    path = path_of(entry)
    growth(path, b"", b"a", 1)  # compiles the patterns
    inputs = [(b"", unit) for unit in (*dict.fromkeys(MARKS), b"=/[", b'"${', b"a(", b"a<")]
    inputs += [(b"// generated\n# generated\n", b"\n")]
    assert [it for it in inputs if growth(path, *it, size=12_000) > 1] == []


@pytest.mark.parametrize("entry", LANGUAGES)
def test_edited_samples_parse_and_compare(entry):
    random = Random(entry)
    assert sum(fuzz_once(entry, random) for _ in range(40)) > 0


@pytest.mark.parametrize(
    "shape",
    [
        "nested brackets",
        "nested blocks",
        "nested statements without braces",
        "else-if chain",
        "call chain, one a line",
        "prefix operators, one a line",
        "unclosed comments",
    ],
)
def test_extreme_files_are_scored(repo, shape):
    for value in "12":
        repo.commit("Edit", {path_of(it): text_of(it, shape, 7000, value) for it in LANGUAGES})
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert {it.path for it in report.files if it.hotspots} == set(map(path_of, LANGUAGES))


def test_what_is_too_costly_to_compare_is_named_as_not_assessed(repo):
    lines = [f"g{number}(a);\n" for number in range(4000)]
    for kept, value in ((lines, "1"), (lines[::2], "2")):
        deep = text_of("go", "nested brackets", 7000, value)
        repo.commit("Edit", {**in_one_method(kept), "a.go": deep, "a.py": f"x = {value}\n"})
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert {file.path for file in report.unassessed} == {"A.java", "a.go"}


def test_a_tree_ends_where_it_grows_too_deep():
    text = b"function f() { g() }\nx = a" + b"\n.b" * 2 * parsing.MAX_TREE_DEPTH + b"\nh()\n"
    source = SourceFile.of(language_of("a.js"), text)
    assert (source.tokens().words, source.is_parsed_whole) == (("method f", ".g"), False)


def test_a_tree_ends_where_it_grows_too_large(monkeypatch):
    monkeypatch.setattr(parsing, "MAX_TREE_NODES", 1000)
    source = SourceFile.of(language_of("a.js"), b"f(a, b);\n" * 500)
    assert 800 < source.tree.root_node.descendant_count <= 1000


def test_a_grammar_that_takes_too_long_gives_an_empty_tree(monkeypatch):
    monkeypatch.setattr(parsing, "_SECONDS", -1)
    source = SourceFile.of(language_of("a.js"), b"f(a, b);\n" * 5000)
    assert (source.tree.root_node.child_count, source.is_parsed_whole) == (0, False)


def test_files_share_a_budget_and_get_it_back_with_their_trees():
    budget = parsing.ParsingBudget(nodes=100)
    one, other, third = (
        SourceFile(language_of("a.js"), lambda: b"f(a, b);\n" * 50, budget) for _ in range(3)
    )
    assert (one.is_cut_off, other.is_cut_off, other.first_error_line) == (False, True, None)
    one.drop_tree()
    assert third.is_parsed_whole
