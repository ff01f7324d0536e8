"""Undoing, disabling and crashing, on text alone."""

import pytest

from benchmarks.fuzz_languages import edit_of
from faultcast.mining.lines.tracing import Tracing, trace_lines
from faultcast.syntax.alterations.crashing import with_crashes
from faultcast.syntax.alterations.disabling import disablings
from faultcast.syntax.alterations.member_versions import Edit
from faultcast.syntax.alterations.text import Code
from faultcast.syntax.alterations.undoing import FileUndoer
from faultcast.syntax.differences.comparing import compare
from faultcast.syntax.differences.records import Trait


def undone(path, old, new):
    """The file with each check undone, as the best way has it."""
    edit = edit_of(path, old.encode(), new.encode())
    trace_lines([edit], 0, Tracing.SEE_THROUGH)
    diff = edit.as_diff()
    checks = (each for each in compare([diff]).differences if not each.harmless)
    # `verify` undoes a variable that came or went only with the edit that uses it.
    edits = [
        Edit(each.old, each.new) for each in checks if each.trait is not Trait.HELPING_VARIABLE
    ]
    return [FileUndoer(diff).undo(edit, edits)[0].text.decode() for edit in edits]


def python(body):
    return "def f(a):\n" + "".join(f"    {line}\n" for line in body.split("|"))


def java(body):
    return "class A {\n  void f(int a) {\n" + body.replace("|", "\n") + "\n  }\n}\n"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if a:|    return 0|go(a)", "go(a)"),
        ("go(a)|stop(a)", "stop(a)|go(a)"),
        ("with lock:|    go(a)", "go(a)"),
        ("go(a)", "try:|    go(a)|except E:|    pass"),
        ("if a:|    go(a)|else:|    stop(a)|end()", "if a:|    go(a)|end()"),
        ("go(a)|return a", "go(a)"),
    ],
)
def test_a_lone_python_edit_gives_the_old_code(old, new):
    [text] = undone("a.py", python(old), python(new))
    assert [line for line in text.split("\n") if line.strip() not in ("", "pass")] == [
        line for line in python(old).split("\n") if line.strip() not in ("", "pass")
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (a == 0) return;|go(a);", "go(a);"),
        ("go(a);|end();", "go(a);|stop(a);|end();"),
        ("if (a > 0) {|go(a);|}", "if (a > 0) {|go(a);|} else {|stop(a);|}"),
        ("if (a > 0) {|go(a);|} else {|stop(a);|}", "if (a > 0) {|go(a);|}"),
        ("synchronized (this) {|go(a);|}", "go(a);"),
        ("do {|go(a);|} while (a < 3);", "do {|go(a);|} while (a <= 3);"),
    ],
)
def test_a_lone_java_edit_gives_the_old_code(old, new):
    [text] = undone("A.java", java(old), java(new))
    assert text.split() == java(old).split()


def test_neighbouring_edits_are_undone_one_at_a_time():
    old, new = python("if a < 1:|    return 2"), python("if a <= 1:|    return 3")
    alone = {python("if a < 1:|    return 3"), python("if a <= 1:|    return 2")}
    assert set(undone("a.py", old, new)) == alone


def test_a_new_condition_around_old_code_always_holds():
    [text] = undone("a.py", python("go(a)|end()"), python("if a.ok:|    go(a)|end()"))
    assert text in (python("go(a)|end()"), python("if True or (a.ok):|    go(a)|end()"))


def test_a_statement_never_returns_beside_what_took_its_place():
    old = python("flags = read(a) + rest|if not flags:|    go(a)|end()")
    new = python("text = load()|if uses_raw(text, a):|    go(a)|end()")
    for text in undone("a.py", old, new):
        assert "flags =" not in text or "if not flags" in text


def test_a_byte_order_mark_and_line_ends_stay():
    old, new = (
        "\ufeff" + python(f"go('é')|return a {sign} 1").replace("\n", "\r\n") for sign in "<>"
    )
    assert undone("a.py", old, new) == [old]


@pytest.mark.parametrize(
    ("path", "text", "result"),
    [
        ("a.py", "def f(a):\n    return a + 1\n", "return None"),
        ("a.js", "function f(a) {\n  return a + 1;\n}\n", "return undefined;"),
        ("a.ts", "const f = (a: number) => {\n  return a + 1;\n};\n", "undefined as never"),
        ("A.java", "class A {\n  int f(int a) {\n    return a + 1;\n  }\n}\n", "return 0;"),
        ("A.cs", "class A {\n  int F(int a) {\n    return a + 1;\n  }\n}\n", "return default;"),
        ("a.kt", "fun f(a: Int): Int? {\n  return a + 1\n}\n", "return null"),
        ("a.c", "int f(int a) {\n  return a + 1;\n}\n", "0 ? (a + 1) : 0;"),
        ("a.cpp", "int f(int a) {\n  return a + 1;\n}\n", "return {};"),
        ("a.go", "package a\nfunc f(a int) (int, error) {\n\treturn a, nil\n}\n", "*new(error)"),
        ("a.rs", "fn f(a: u8) -> u8 {\n    a + 1\n}\n", "Default::default()"),
    ],
)
def test_each_language_can_disable_a_result_and_crash(path, text, result):
    code = Code(path, text.encode())
    [disabling] = disablings(code, (1, 5), set(range(6)))
    assert result in disabling.alterations[0].text.decode()
    line = disabling.statement.start
    assert with_crashes(code).guards(line, line)
