"""Code that only takes another form, and what the rest of a file adds to a check."""

import pytest

from tests.checks.edits import differences, findings

FRAMES = {
    "rs": "fn f(a: i32) {\n%s\n}\n",
    "go": "package a\nfunc f(a int) {\n%s\n}\n",
    "c": "void f(int a) {\n%s\n}\n",
    "cs": "class A {\nvoid F(int a) {\n%s\n}\n}\n",
    "py": "def f(self, a):\n    %s\n",
    "kt": "%s\n",
    "ts": "%s\n",
}
ARM = "loop {\nmatch a {\n1 => { g(); %s }\n_ => { h(); }\n}\n%s}"


def said(extension, old, new):
    return findings({f"a.{extension}": (FRAMES[extension] % old, FRAMES[extension] % new)})


@pytest.mark.parametrize(
    ("extension", "old", "new"),
    [
        ("rs", ARM % ("continue;", ""), ARM % ("", "")),
        ("rs", "match self.k {\nA(ref b) => g(b),\n}", "match &self.k {\nA(b) => g(b),\n}"),
        ("rs", 'g(format!("{} {:?}", a, b));', 'g(format!("{a} {b:?}"));'),
        ("go", "g(a)", "_, _ = g(a)"),
        ("py", "for b in a, c: g(zip(a, b))", "for b in (a, c): g(zip(a, b, strict=False))"),
        ("py", "class A(object):\n        b = u'c'", "class A:\n        b = 'c'"),
        ("ts", 'const a = require("./a");', 'const a = require("./a/index.cjs");'),
        ("c", "Version version = make(3, 7, 0);", "Version version = make(3, 7, 1);"),
        ("c", "g(a);", "(void) g(a);"),
        ("cs", 'G("");', "G(string.Empty);"),
        ("py", "g(a)", "a = cast(T, a)\n    self.b: int\n    g(a)"),
        ("kt", "@Target(FUNCTION)\nannotation class A", "@Target(FUNCTION) annotation class A"),
    ],
)
def test_another_spelling_is_no_check(extension, old, new):
    assert said(extension, old, new) == []


@pytest.mark.parametrize(
    ("extension", "old", "new"),
    [
        ("rs", ARM % ("continue;", "done();\n"), ARM % ("", "done();\n")),
        ("rs", 'g(format!("{} {}", a, b));', 'g(format!("{b} {a}"));'),
        ("go", "err = g(a)", "_ = g(a)"),
        ("rs", ARM % ("", ""), ARM % ("break;", "")),
        ("rs", ARM % ("break;", ""), ARM % ("", "")),
        ("kt", "val a = b !is C && d\nval e = 1", "val a = b is C && d\nval e = 1"),
        ("ts", 'import { a } from "x-y";\na();', 'import { a } from "x+y";\na();'),
        ("ts", 'import {\na,\n} from "x";\na();', 'import {\na,\nbreak;\n} from "x";\na();'),
    ],
)
def test_a_similar_edit_that_changes_behaviour_is_a_check(extension, old, new):
    assert said(extension, old, new)


def test_a_guard_that_went_into_another_condition_is_not_called_lost():
    old = "if (is_full(a)) return;\nput(a);\n}\nvoid g(int b) {\nif (b) f(b);"
    new = "put(a);\n}\nvoid g(int b) {\nif (b && !is_full(b)) f(b);\nuse(a);"
    kinds, texts = zip(*said("c", old, new), strict=True)
    assert "guard-removed" not in kinds
    assert "`if (is_full(a))` is removed or rewritten here." in texts


def test_a_guard_is_lost_although_another_name_is_newly_tested():
    old = "if (p == NULL) return;\nput(p);\n}\nvoid g(int b) {\nuse(q);"
    new = "put(p);\n}\nvoid g(int b) {\nif (q == NULL) return;\nuse(q);"
    assert "guard-removed" in dict(said("c", old, new))


def test_a_new_condition_inside_a_rearranged_choice_is_told():
    new = "if (utc.Value) t = t.ToUtc();\nelse if (t.Kind == Utc) t = t.ToLocal();"
    texts = [text for _, text in said("cs", "t = utc.Value ? t.ToUtc() : t.ToLocal();", new)]
    assert any("if (t.Kind == Utc)" in text for text in texts)


@pytest.mark.parametrize(
    ("guard", "kind"),
    [
        ("if (a < 0) return;", "cleanup-removed"),
        ("if (!buffer) return;", "exit-added"),
        ("if (a < 0) { free(buffer); return; }", "exit-added"),
    ],
)
def test_a_new_exit_that_skips_a_clean_up_is_a_lost_protection(guard, kind):
    body = "char *buffer = malloc(a);\n%s\nfill(buffer);\nfree(buffer);"
    [(found, text)] = said("c", body % "", body % guard)
    assert (found, "skips `free(buffer)`" in text) == (kind, kind == "cleanup-removed")


def test_a_prototype_that_is_renamed_without_its_function_is_a_check():
    header, source = "double real(void);\n", "double real(void) {\n  return next(1) / 2;\n}\n"
    both = {"a.h": header, "a.c": source}
    renamed = {path: (text, text.replace("real", "unit")) for path, text in both.items()}
    assert findings(renamed) == []
    assert findings({"a.h": renamed["a.h"]})[0][0] == "declaration-changed"


@pytest.mark.parametrize(
    ("old", "new", "sentence"),
    [
        (
            "return min(a, 255);",
            "if (a > 0) return 42;\nreturn 0;",
            "`return min(a, 255)` is removed or rewritten here. `return",
        ),
        (
            "int n = count(a);\nlog_it();\nuse(n);",
            "log_it();\nstart();\nlong n = width(b) * 2;\nuse(n);",
            "long n = width(b) * 2",
        ),
    ],
)
def test_a_sentence_names_what_took_over(old, new, sentence):
    texts = [text for _, text in said("c", old, new)]
    assert any(sentence in text for text in texts) and not any("is gone" in text for text in texts)


def test_a_statement_that_ran_in_both_branches_has_lost_no_guard():
    old = "if (!set) {\nset = make();\nadd(set, a);\n} else {\nappend(set, a);\n}"
    assert "guard-removed" not in dict(said("c", old, "set = get();\nadd(set, a);"))


def test_a_list_that_loses_a_name_is_not_called_rearranged():
    old = "const flags = make(a, hidden, b);\nfunction f() {\ng();\n}"
    new = "const flags = make(a, b);\nfunction f() {\ng(hidden);\n}"
    assert not any("or rewritten" in text for _, text in said("ts", old, new))


def test_an_object_is_not_named_after_its_last_method():
    text = "export const hooks = {\nmounted(%s) {\nstart(a);\n},\nupdated(a) {\nstop(a);\n},\n};\n"
    [check] = differences({"a.ts": (text % "a", text % "a, b")})
    assert "updated" not in (check.function, check.member.function)


def test_each_branch_of_a_chain_that_is_gone_is_told():
    old = "if (a == FADE) fade();\nelse if (a == SLIDE) slide();\nshow();"
    assert [kind for kind, _ in said("c", old, "show();")] == ["branch-removed"] * 2


@pytest.mark.parametrize(
    ("extension", "old", "new", "false_claim"),
    [
        ("kt", "fun f(g: () -> A) = g", "fun f(g: suspend () -> A) = g", "newly"),
        ("c", "flush(a, 1);\nstop();", "if (flush(a, ALL)) reply();\nstop();", "is gone"),
        ("c", "if (a > t) stop();\ngo();", "if (a < t) go();\nstop();", "became"),
    ],
)
def test_no_sentence_claims_more_than_the_text_shows(extension, old, new, false_claim):
    texts = [text for _, text in said(extension, old, new)]
    assert texts and not any(false_claim in text for text in texts)


def test_a_clean_up_goes_with_its_resource():
    old = "dict *sums = make();\nadd(a);\nrelease(sums);"
    assert "cleanup-removed" not in dict(said("c", old, "add(a);"))


def test_a_further_test_is_told_although_other_code_went_into_its_function():
    old = "if a == nil {\nreturn false\n}\nif b == nil {\nskip()\n}"
    new = (
        "if b == nil || same(a, b) {\nskip()\n}\n}\nfunc same(a, b T) bool {\n"
        + old.partition("\nif b")[0]
        + "\nreturn a == b"
    )
    assert any("`same(a, b)`" in text for _, text in said("go", old, new))


def test_a_property_that_gets_a_first_value_has_another_default():
    text = "class A {\npublic bool Quote { get; set; }%s\n}\n"
    assert findings({"A.cs": (text % "", text % " = true;")})[0][0] == "default-changed"


def test_each_method_of_an_extension_block_has_its_own_name():
    methods = "int One() => Add(%d);\nint Two() {\nreturn Add(2);\n}\n"
    text = "static class A {\nextension(Cart cart) {\n" + methods + "}\n}\n"
    assert [each.function for each in differences({"A.cs": (text % 1, text % 3)})] == ["One"]


@pytest.mark.parametrize(("modifier", "is_told"), [("override", True), ("private", False)])
def test_a_lone_rename_is_a_check_if_other_code_relies_on_the_name(modifier, is_told):
    text = "class A : B {\n" + modifier + " fun %s(a: Int) {\nsink.put(a, 1)\n}\n}"
    assert bool(said("kt", text % "write", text % "store")) == is_told


def test_a_branch_that_only_hands_an_error_on_is_marked_as_routine():
    old = "package a\nfunc f() error {\n\twork()\n\treturn nil\n}\n"
    branches = "if err := load(); err != nil {\nreturn err\n}", "if isFull() {\nreturn nil\n}"
    traits = [
        [each.trait for each in differences({"a.go": (old, new)}) if not each.harmless]
        for new in (old.replace("work()", f"{branch}\nwork()") for branch in branches)
    ]
    assert traits == [["routine"], [None]]


def test_a_further_call_of_a_new_function_is_not_taken_for_moved_code():
    old = 'void f() {\nstart();\nif (!on) {\non = getenv("FORCE") != 0;\n}\n}\n'
    new = (
        'int forced() {\nreturn getenv("FORCE") != 0;\n}\n'
        'int plain() {\nreturn getenv("PLAIN") != 0;\n}\n'
        "void f() {\nif (plain()) {\noff();\n}\nstart();\nif (!on) {\non = forced();\n}\n}\n"
    )
    assert any("if (plain())" in text for _, text in findings({"a.c": (old, new)}))
