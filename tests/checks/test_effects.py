"""A new block is told by what it really does."""

import pytest

from tests.checks.edits import findings


@pytest.mark.parametrize(
    ("branch", "text"),
    [
        (
            'if (a > b) {\nmessage = "This is no longer supported";\nwarn(message);\nload(a);\n}',
            "The new `if (a > b)` leads to `load(a)`.",
        ),
        (
            "if (a > b) {\ncount = 0;\nreport(a);\nabort();\n}",
            "The new `if (a > b)` leads to `abort()`, among other things.",
        ),
        (
            "if (a > b) {\nfile.close();\nreturn -1;\n}",
            "The new `if (a > b)` runs `file.close()`, and leaves with `return -1`,"
            " before `work(a)`.",
        ),
        (
            "if (a > b) {\nfirst();\n} else {\nsecond();\n}",
            "The new `if (a > b)` leads to `first()`. Its `else` leads to `second()`.",
        ),
        (
            "switch (a) {\ncase 1: first();\n}",
            "`switch (a)` is new, and holds `first()`.",
        ),
    ],
)
def test_a_new_branch_names_its_most_telling_statement(said, branch, text):
    assert [text for _, text in said("work(a);", f"{branch}\nwork(a);")] == [text]


def test_a_new_handler_names_its_exit(said):
    new = "try {\nwork(a);\n} catch (Failure e) {\nreport(e);\nreturn 1;\n}"
    assert [text for _, text in said("work(a);", new)] == [
        "The new `catch (Failure e)` leads to `report(e)`, and ends with `return 1`."
    ]


def test_old_code_that_goes_into_a_new_else_is_named(said):
    new = "if (a > b) {\nhandle(a);\n} else {\nscroll(a);\n}"
    assert [text for _, text in said("scroll(a);", new)] == [
        "The new `if (a > b)` leads to `handle(a)`. `scroll(a)` now runs only in its `else`."
    ]


def test_new_code_beside_code_that_became_conditional_is_named(said):
    assert [text for _, text in said("post(a);", "if (a > b) {\nforget(b);\npost(a);\n}")] == [
        "`post(a)` now runs only under `if (a > b)`."
        " The new code in that branch includes `forget(b)`."
    ]


def test_a_call_in_the_head_of_an_inner_if_is_an_effect():
    frame = "package a\nfunc f() {\n%swork()\n}\n"
    branch = 'if ready() {\nif err := migrate(); err != nil {\nlog.Errorf("It failed")\n}\n}\n'
    assert [text for _, text in findings({"a.go": (frame % "", frame % branch)})] == [
        "The new `if ready()` leads to `if err := migrate(); err != nil`."
    ]


def test_a_call_that_becomes_a_condition_is_told_with_what_follows():
    frame = "void f(void) {\n%s\n}\n"
    old, new = frame % "init(&mutex);", frame % "if (init(&mutex))\nabort();"
    texts = [text for _, text in findings({"a.c": (old, new)})]
    assert "The new `if (init(&mutex))` leads to `abort()`." in texts


def test_a_branch_with_several_exits_is_not_said_to_take_its_last(said):
    branch = "if (a > 0) {\ntry {\nstep();\n} catch (Done e) {\nreturn 1;\n}\nthrow failure();\n}\n"
    text = dict(said("work();", branch + "work();"))["exit-added"]
    assert "leaves with `throw failure()` or an earlier exit" in text


def test_the_exit_of_a_callback_is_not_that_of_its_branch(said):
    branch = "if (a > 0) {\nreturn wrap(key -> {\nreturn frozen(key);\n});\n}\n"
    text = dict(said("work();", branch + "work();"))["exit-added"]
    assert "frozen" not in text and "earlier" not in text


def test_an_exit_does_not_skip_the_next_callback(said):
    code = "run(() -> {{\nload();\n{}}}).then(r -> {{\nfinish(r);\n}});".format
    told = said(code(""), code("if (a > 0) {\nreturn null;\n}\n"))
    assert told and not any("finish" in text for _, text in told)


def test_a_value_that_no_longer_throws_has_lost_its_guard():
    code = "class A {{\nvoid Use(Maker maker) => _maker = maker{};\n}}\n".format
    told = findings({"A.cs": (code(" ?? throw new ArgumentNullException()"), code(""))})
    assert [kind for kind, _ in told] == ["guard-removed"]


def test_a_failure_that_was_checked_before_is_no_new_exit():
    check = "\tif err != nil {\n\t\treturn err\n\t}\n"
    code = "package a\nfunc f() (err error) {{\n{}\tparse(data)\n\treturn nil\n}}\n".format
    read = f"\tdata, err = readSlice(from)\n{check}"
    new = f"\tkind, err := peek()\n{check}\tif kind == 1 {{\n\tother()\n\t}} else {{\n{read}\t}}\n"
    told = findings({"a.go": (code(read), code(new))})
    assert told and not any("readSlice(from)` now leaves" in text for _, text in told)


def test_code_in_a_new_inner_block_has_not_left_the_outer_one():
    old = "def f(a):\n    with lock:\n        start()\n        if a:\n            build(a)\n"
    new = old.replace("  if a:\n", "  with root_at(a):\n            if a:\n    ")
    [(_, text)] = findings({"a.py": (old, new)})
    assert "is now inside `with root_at(a)`" in text


def test_the_prefix_of_a_module_of_node_changes_nothing():
    code = "const {{ extname }} = require('{}path')\n".format
    assert findings({"a.js": (code(""), code("node:"))}) == []
