"""Valid code that a grammar lacks, and code that is really broken."""

from codecs import BOM_UTF8
from random import Random

import pytest

from benchmarks.fuzz_languages import mutated, path_of, sample_of
from faultcast.syntax.languages.registry import LANGUAGES, language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at
from faultcast.syntax.structure.sameness import mean_the_same

# In each, `one()` is called in the function `first`, and `two()` in the function `second`.
C_SECOND = "\nint second(void) {\n  two();\n}\n"
KOTLIN_SECOND = "\nfun second() {\n    two()\n}\n"
SCRIPT_SECOND = "\nfunction second() {\n  two()\n}\n"
VALID = {
    "export.h": "class SHOP_API Cart {\n  int first() {\n    one();\n  }\n};" + C_SECOND,
    "qt.h": "class Cart : public QObject {\n  Q_OBJECT\n  Q_PROPERTY(int n READ n)\n"
    "signals:\n  void sold();\npublic slots:\n  void first() {\n    emit sold();\n"
    "    one();\n  }\n};" + C_SECOND,
    "convention.c": "static DWORD WINAPI first(void *a) {\n  one();\n}" + C_SECOND,
    "suffix.cc": "void first() const LOCKS_EXCLUDED(mutex) {\n  one();\n}" + C_SECOND,
    "lower.c": "int first(void) {\n  list_for_each(a, b) {\n    one();\n  }\n}" + C_SECOND,
    "types.c": "int first(void) {\n  a = va_arg(b, unsigned int);\n  one();\n}" + C_SECOND,
    "cast.c": "int first(void) {\n  each(a) {\n    b = (T *)\n      one();\n  }\n}" + C_SECOND,
    "braces.c": "int first(void) {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n"
    "    one();\n  }\n}" + C_SECOND,
    "extern.h": '#ifdef __cplusplus\nextern "C" {\n#endif\nint first(void) {\n  one();\n}'
    + C_SECOND
    + "#ifdef __cplusplus\n}\n#endif\n",
    "define.c": "#define A(x) do { \\\n  /* a */ g(x); \\\n} while (0)\n"
    "int first(void) {\n  one();\n}" + C_SECOND,
    "Chain.cs": "class A {\nint first() {\n  if (a) g();\n#if B\n  else if (b) h();\n#endif\n"
    "  one();\n}\nint second() {\n  two();\n}\n}\n",
    "Guard.kt": "fun first() {\n    when (a) {\n        is B if a.ready -> one()\n"
    "        else -> {}\n    }\n}" + KOTLIN_SECOND,
    "Context.kt": "context(log: Log)\nfun first() {\n    one()\n}" + KOTLIN_SECOND,
    "ampersand.jsx": 'function first() {\n  return <a href="?a=1&b=2">Q & A :)\n{one()}</a>\n}'
    + SCRIPT_SECOND,
    "variance.ts": "interface A<in T, out U> {}\nfunction first() {\n  one()\n}" + SCRIPT_SECOND,
}
# Each with the line of its mistake.
BROKEN = {
    "open.c": ("int f(void) {\n  g(1;\n  return 2;\n}\n", 2),
    "semicolon.cc": ("int f() {\n  int a = g(1)\n  return a;\n}\n", 2),
    "Operand.kt": ("fun f() {\n    g()\n    if (a > ) h()\n}\n", 3),
    "Semicolon.java": ("class A {\n  void f() {\n    g()\n    h();\n  }\n}\n", 3),
    "Closed.cs": ("class A {\n  void F() {\n  }\n}\n}\n", 5),
    "colon.py": ("def f():\n    if a\n        g()\n", 2),
    "indented.py": ("def f():\n    g()\n      h()\n", 3),
    "open.go": ("package a\n\nfunc f() {\n\tg(1\n}\n", 4),
    "operand.ts": ("function f() {\n  const a = ;\n}\n", 2),
    "semicolon.rs": ("fn f() {\n    let a = 1\n    g(a);\n}\n", 2),
}


def source_of(path, text):
    return SourceFile.of(language_of(path), text.encode())


def line_of(text, part):
    return text.count("\n", 0, text.index(part)) + 1


@pytest.mark.parametrize("path", VALID)
def test_what_a_grammar_lacks_costs_no_function(path):
    text = VALID[path]
    source = source_of(path, text)
    names = [function_at(source, line_of(text, call)).name for call in ("one()", "two()")]
    assert (names, source.is_parsed_whole) == (["first", "second"], True)
    assert source.first_error_line is None


@pytest.mark.parametrize("path", VALID)
def test_no_edit_to_masked_text_passes_as_no_change(path):
    text = VALID[path]
    before = source_of(path, text)
    remark = text.find("/* a */") + 3
    for place in [at for at, letter in enumerate(text) if letter.isalnum() and at != remark]:
        edited = text[:place] + ("Z" if text[place].isupper() else "z") + text[place + 1 :]
        is_a_parameter = text[place - 1 : place + 2] == "*a)"  # which may take another name
        assert is_a_parameter or not mean_the_same(before, source_of(path, edited)), edited


def test_nodes_give_the_text_that_was_masked():
    source = source_of("a.h", "int x;\nclass SHOP_API Cart {\n  Q_OBJECT\n};\n")
    assert source.tree.root_node.children[1].text == b"class SHOP_API Cart {\n  Q_OBJECT\n}"
    assert source.masked_lines == {2, 3}


@pytest.mark.parametrize("path", BROKEN)
def test_a_mistake_is_found_in_its_line(path):
    text, line = BROKEN[path]
    assert source_of(path, text).first_error_line == line


def test_a_newer_python_is_no_mistake():
    assert source_of("a.py", "type A = int\ndef f[T](a: T): ...\n").first_error_line is None


@pytest.mark.parametrize("entry", LANGUAGES)
def test_a_comment_changes_nothing_and_a_new_word_does(entry):
    random, path = Random(entry), path_of(entry)
    language = language_of(path)
    comment = b"# remark\n" if entry == "python" else b"// remark\n"
    for _ in range(15):
        text = mutated(sample_of(entry), random)  # about half of these do not parse
        before = SourceFile.of(language, text)
        assert mean_the_same(before, SourceFile.of(language, comment + text)), text
        assert not mean_the_same(before, SourceFile.of(language, b"word\n" + text)), text


@pytest.mark.parametrize("entry", LANGUAGES)
@pytest.mark.parametrize(("start", "line_end"), [(b"", b"\n"), (BOM_UTF8, b"\r\n")])
def test_an_edit_to_any_kind_of_comment_changes_nothing(entry, start, line_end):
    comments = [b"/// a\n/// %b\n", b"//! %b\n", b"// %b \n", b"/**\n * %b\n */\n", b"/* %b */\n"]
    for comment in [b"# %b\n", b'"""\n%b\n"""\n'] if entry == "python" else comments:
        texts = (comment % word + sample_of(entry) + comment % word for word in (b"one", b"two"))
        language = language_of(path_of(entry))
        versions = (
            SourceFile.of(language, start + text.replace(b"\n", line_end)) for text in texts
        )
        assert mean_the_same(*versions), comment
