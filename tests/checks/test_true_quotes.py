"""A quote is the code's own text, with `…` wherever something is left out."""

import re
from random import Random

import pytest

from benchmarks.fuzz_languages import mutated, path_of, sample_of
from faultcast.bot.report.sentences.wording import in_words
from faultcast.syntax.differences.records import described
from faultcast.syntax.languages.registry import LANGUAGES, language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.members import members_of
from faultcast.syntax.structure.quoting import quoted
from tests.checks.edits import differences, findings


def texts(path, old, new):
    return [text for _, text in findings({path: (old, new)})]


def without_layout(code):
    """A comma may end a list, and a semicolon a block, with no meaning."""
    return re.sub(r"[,;]+(?=[])}]|->)", "", re.sub(r"[\s\\]", "", code))


def without_comments(source):
    lexer = source.language.lexer
    code = lexer.literal_or_comment.sub(
        lambda found: b"" if lexer.is_comment(found[0]) else found[0], source.text
    )
    return code.decode(errors="replace")


def stands_in(quote, code):
    at = 0
    for piece in re.split(r"\{…\}|…|\*\*\*", without_layout(quote)):
        if (at := code.find(piece, at)) < 0:
            return False
        at += len(piece)
    return True


@pytest.mark.parametrize("entry", LANGUAGES)
def test_the_pieces_of_each_quote_stand_in_the_source_in_their_order(entry):
    random, sample, checked = Random(entry), sample_of(entry), 0
    for text in (sample, *(mutated(sample, random) for _ in range(15))):
        source = SourceFile.of(language_of(path_of(entry)), text)
        if not source.is_parsed_whole:
            continue
        code = without_layout(without_comments(source))
        for member in members_of(source):
            for statement in member.statement.walk():
                assert stands_in(quoted(statement), code), quoted(statement)
                checked += 1
    assert checked


@pytest.mark.parametrize(
    ("path", "frame", "code", "quote"),
    [
        (
            "a.kt",
            "fun f() {\nstart()\n%s}\n",
            "val b = when (a) {\n1 -> one()\nelse -> two()\n}\n",
            "val b = when (a) { … }",
        ),
        (
            "a.kt",
            "fun f() {\nstart()\n%s}\n",
            "cast(if (old()) false else wrapped.valueOrNull(key, type) ?: true)\n",
            "cast(if (old()) …)",
        ),
        ("a.kt", "fun f() {\nstart()\n%s}\n", "use(if (a) 1 else 2)\n", "use(if (a) 1 else 2)"),
        ("a.kt", "fun f() {\nstart()\n%s}\n", "use(a !is B)\n", "use(a !is B)"),
        ("a.go", "package a\n%s", "const (\nA = 1\nB = 2\n)\n", "const ( A = 1 … )"),
        ("a.go", "package a\n%s", "const A = 1\n", "const A = 1"),
        (
            "A.java",
            "class A {\n%s}\n",
            "void f(@NonNull View view) {}\n",
            "void f(@NonNull View view)",
        ),
        (
            "a.py",
            "def f(a):\n    return a\n%s",
            "@overload\ndef g(a: int): ...\n",
            "@overload def g(a: int)",
        ),
    ],
)
def test_what_a_quote_leaves_out_is_marked(path, frame, code, quote):
    assert f"`{quote}` is new." in texts(path, frame % "", frame % code)


def test_a_macro_that_the_grammar_does_not_see_is_quoted():
    frame = 'void f(void) {\nsend("%%" PRIu64 "/", %s);\n}\n'
    assert texts("a.c", frame % "\n1", frame % "\n2") == [
        '`send("%" PRIu64 "/", 1)` became `send("%" PRIu64 "/", 2)`.'
    ]


def test_an_annotation_keeps_its_name():
    frame = "fun f() {\neach { slot ->\n%sif (slot.index >= 0) {\nmove(slot)\n}\n}\n}\n"
    for text in texts("a.kt", frame % '@Lock("slots") // Why.\n', frame % ""):
        assert '`@Lock("slots")`' in text


def test_lines_that_are_not_neighbours_are_not_quoted_as_such():
    [text] = texts("a.c", "#if A\nint a;\n#endif\n", "#if B\nint a;\n#endif\n")
    assert text == "`#if A` became `#if B`."
    assert "`#if A … #endif`" in " ".join(
        texts("a.c", "int b;\n", "int b;\n#if A\nint a;\n#endif\n")
    )


def test_a_lone_value_is_quoted_with_the_code_around_it():
    frame = "fun f() {\nText(\ntitle,\nmaxLines = if (isOpen) 9 else %d,\n)\n}\n"
    assert texts("a.kt", frame % 3, frame % 2) == [
        "`maxLines = if (isOpen) 9 else 3` became `maxLines = if (isOpen) 9 else 2`."
    ]


def test_operands_that_change_places_did_not_become_each_other(said):
    old = "if (data.settings.strings[CUSTOM_REQUEST] && !data.state.ignoresCustomRequests) go();"
    new = "if (!data.state.ignoresCustomRequests && stringOf(data, CUSTOM_REQUEST)) go();"
    [(_, text)] = said(old, new)
    assert text.count("became") == 1


@pytest.mark.parametrize(
    "new",
    [
        "if (a < b) return 0;\nexpire(a);\nnotify(a);\nreturn 1;",
        "if (a < b) {\nreturn 0;\n} else {\nexpire(a);\nnotify(a);\nreturn 1;\n}",
    ],
)
def test_a_reversed_comparison_says_that_its_branches_swapped(said, new):
    old = "if (a > b) {\nexpire(a);\nnotify(a);\nreturn 1;\n} else {\nreturn 0;\n}"
    assert any("The two branches also changed places." in text for _, text in said(old, new))


def test_a_statement_stays_in_a_block_whose_head_was_rewritten():
    frame = "fn f() {\nlet %s = if %s {\nNone\n} else {\nSome(%s)\n};\nsend(%s);\n}\n"
    old = frame % ("code", "lines > 0", "code as i32", "code")
    new = frame % ("status", "is_up", "Status::from_raw(raw)", "status")
    assert not re.search("now inside|moved from", " ".join(texts("a.rs", old, new)))


def test_modules_may_stand_in_any_order():
    assert texts("a.rs", "mod a;\nmod b;\n", "mod b;\nmod a;\n") == []


def test_a_handler_after_a_directive_is_no_function():
    frame = "int run() {\nTRY {\nwork();\n}\n#if A\ncatch(Error& e) {\nreturn %d;\n}\n#endif\n}\n"
    assert {each.function for each in differences({"a.cpp": (frame % 1, frame % 2)})} == {"run"}


@pytest.mark.parametrize(
    ("path", "frame", "line"),
    [
        ("a.ts", "%sexport function f(a) {\nreturn a\n}\n", "import type { A } from 'cache'\n"),
        (
            "a.py",
            "import os\nif TYPE_CHECKING:\n    import re\n%s\ndef f():\n    return os\n",
            "    from cache import A\n",
        ),
        ("a.rs", "use std::io;\n%sfn f() {}\n", "#[cfg(unix)]\nuse std::ffi::CString;\n"),
    ],
)
def test_imports_that_load_nothing_are_quiet(path, frame, line):
    assert texts(path, frame % "", frame % line) == []


def test_an_attribute_on_an_import_that_stays_is_told():
    frame = "%suse std::io;\nfn f() {}\n"
    assert texts("a.rs", frame % "", frame % "#[cfg(unix)]\n") == [
        "`#[cfg(unix)]` is added or rewritten here."
    ]


def test_a_missing_import_is_named_with_its_package():
    frame = "import shop.Cart\n%sfun f() = total(Cart())\n"
    assert texts("a.kt", frame % "", frame % "import shop.total\n") == [
        "The file now imports `total` from `shop`."
    ]


def test_a_line_is_not_placed_in_a_function_that_does_not_hold_it():
    steps = "".join(f"let v{n} = step{n}(a);\n" for n in range(6))
    old = f"fn check(a: A) {{\n{steps}warn(a.pattern, v0);\n}}\n"
    new = f"fn check(a: A) {{\nrun(a);\n}}\n\nfn other(a: A) {{\n{steps}}}\n"
    named = [each for each in differences({"a.rs": (old, new)}) if not each.harmless]
    assert any(each.start > 6 for each in named)
    assert all(each.start < 6 for each in named if each.function == "check")


def test_two_long_quotes_show_where_they_differ():
    start = " | ".join(f"Event::Kind{n}" for n in range(12))
    text = in_words(described("old and new", start, f"{start} | Event::Entered"))
    assert "Event::Entered" in text


@pytest.mark.parametrize(
    "line",
    [
        'val password = if (a) "hunter2xyz" else %d',
        'login(password = if (a) "hunter2xyz" else other, tries = %d)',
    ],
)
def test_a_string_in_an_unchanged_branch_is_not_repeated(line):
    frame = f"fun f() {{\n{line}\n}}\n"
    [text] = texts("a.kt", frame % 1, frame % 2)
    assert "hunter2xyz" not in text
