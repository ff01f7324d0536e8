"""Code that is still there, in some form, is not told as lost, replaced or harmless."""

import pytest

from faultcast.syntax.differences.records import Harmless
from tests.checks.edits import differences, findings


def texts_for(path, old, new):
    return [text for _, text in findings({path: (old, new)})]


def test_a_loop_is_not_gone_while_a_rewritten_one_makes_its_calls():
    old = (
        "const all = new Set()\nfor (const a of mounted.get(atom)?.t || []) {\nall.add(a)\n}\n"
        "for (const waiting of state.p) {\nall.add(waiting)\n}\n"
    )
    new = (
        "const shown = mounted.get(atom)?.t\nconst pending = state.p\n"
        "if (!shown?.size) {\nreturn pending\n}\nif (!pending.size) {\nreturn shown\n}\n"
        "const all = new Set(shown)\nfor (const a of pending) {\nall.add(a)\n}\n"
    )
    code = "function f(atom, state) {\n%sreturn all\n}\n"
    texts = texts_for("a.js", code % old, code % new)
    assert texts and not any("is gone, with its" in text for text in texts)


def test_a_loop_is_gone_if_the_new_one_does_something_else(said):
    old = "for (Node each : mounted) {\nall.add(each);\n}\nstep();"
    new = "step();\nfor (int at = 0; at < b; at++) {\nqueue.poll();\n}"
    assert any("is gone, with its `all.add(each)`" in text for _, text in said(old, new))


@pytest.mark.parametrize(
    ("path", "code"),
    [("a.c", "int f(char *s)\n{\n%s}\n"), ("A.cs", "class A {\nint F(string s)\n{\n%s}\n}\n")],
)
def test_an_else_is_not_inside_the_new_elif_above_it(path, code):
    old = "#if WIDE\nreturn wide(s);\n#else\nreturn plain(s);\n#endif\n"
    new = old.replace("#else", "#elif FAST && SAFE\nreturn fast(s);\n#else")
    texts = texts_for(path, code % old, code % new)
    assert any("fast(s)" in text or "#elif" in text for text in texts)
    assert not any("inside" in text for text in texts)


def test_a_call_on_a_lost_variable_did_not_become_the_call_that_gave_its_value(said):
    old = (
        "while (handlers.hasNext()) {\nHandler handler = handlers.next();\n"
        "Throwable other = handler.handle(a);\nif (other != null) {\n"
        "if (!a.equals(other)) {\nother.addSuppressed(a);\n}\nthrow wrap(other);\n}\n}"
    )
    new = "while (handlers.hasNext()) {\nhandlers.next().handle(a, b);\n}"
    texts = [text for _, text in said(old, new)]
    assert texts and not any("`other.addSuppressed(a)` became" in text for text in texts)


def test_two_equal_statements_that_are_hoisted_did_not_become_what_follows():
    clean = "let note = strip(value.note);\n"
    code = (
        "function f(key, value) {\n%sif (key) {\n%sreturn one(note);\n}\n%sreturn two(note);\n}\n"
    )
    old = code % ("", f"{clean}if (plain(note)) {{\nnote = quote(note);\n}}\n", clean)
    new = code % (clean, "note = plain(note) ? quote(note) : encode(note);\n", "")
    texts = texts_for("a.js", old, new)
    assert texts and not any("strip(value.note)` became" in text for text in texts)


def test_of_two_arms_with_one_label_the_edited_one_is_told():
    code = (
        "fn f(&self) -> Config {\n    Config {\n        strip: %s,\n"
        "        lines: match self.diff() {\n            true => context(),\n"
        "            _ => ranges(),\n        },\n    }\n}\n"
    )
    arms = "match self.mode() {\n            1 => never(),\n            _ => refuse(),\n        }"
    old, new = (
        code % arms,
        code % "{\n            let mode = parse(self);\n            mode\n        }",
    )
    kept = new.splitlines().index("            _ => ranges(),") + 1
    found = differences({"a.rs": (old, new)})
    assert found and all(each.end < kept for each in found)


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        (
            "a.js",
            "const { parse } = require('./a');\n",
            "const { parse, copy } = require('./a');\n",
        ),
        ("a.js", "const { parse, copy } = load();\n", "const { copy } = load();\n"),
        ("a.py", "host, port = address()\n", "host, port, path = address()\n"),
    ],
)
def test_names_that_are_unpacked_from_one_value_are_one_declaration(path, old, new):
    [text] = texts_for(path, old, new)
    assert "became" in text


MOVING = "def cancel(self, tag):\n%s    queue = self.tags.pop(tag)\n%s%s    self.forget(queue)\n"
RESET = "    self.reset_cycle()\n"
REMOVE = "    try:\n        self.queues.remove(queue)\n    except ValueError:\n        pass\n"


def test_a_move_that_matters_is_one_check_and_no_harmless_edit():
    files = {"a.py": (MOVING % (RESET, REMOVE, ""), MOVING % ("", REMOVE, RESET))}
    assert [each.harmless for each in differences(files)] == [None]
    [(_, text)] = findings(files)
    assert text == "`self.queues.remove(queue)` now runs before `self.reset_cycle()`."


def test_the_far_place_that_a_statement_left_is_not_called_layout():
    steps = "".join(f"    self.step_{number}()\n" for number in range(20))
    files = {"a.py": (MOVING % (RESET, steps, ""), MOVING % ("", steps, RESET))}
    assert {each.harmless for each in differences(files)} == {None, Harmless.MOVED}


def test_code_may_move_into_a_function_that_is_named_like_a_keyword():
    code = "impl Config {\n    fn build(&self, text: &str) -> Tree {\n%s    }\n}\n"
    work = "        let tree = parse(text).translate(%s).strip(10);\n"
    old = code % (work % "self.flags()" + "        Tree { tree }\n")
    made = "impl Tree {\n    fn new(text: &str) -> Tree {\n%s        Tree { tree }\n    }\n}\n"
    new = code % "        Tree::new(text)\n" + made % (work % "")
    assert any("`new`" in text for text in texts_for("a.rs", old, new))
