"""Edits that look like a rename, a rearrangement or a matter of types, and change behaviour."""

import pytest

from tests.checks.edits import differences, findings

JAVA = "class A {{\nvoid f() {{\n{}\n}}\n}}\n".format
GO = "package a\nfunc f() {{\n{}\n}}\n".format
SCRIPT = "function f(a) {{\n{}\n}}\n".format
CALLBACK = "function () {\nif (x) {\nreturn false;\n}\nreturn h();\n}"


def edited(path, text, old, new):
    assert old in text
    return {path: (text, text.replace(old, new))}


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        # The call in a condition acts, even if the branch does nothing.
        ("a.go", GO("if err = make(dir, 7); err != nil {\nreturn\n}"), "dir, 7", "7, dir"),
        ("A.java", JAVA("step();\nif (save(a)) {\nreturn;\n}"), "save(a)", "save(b)"),
        # A test protects the next one, though they name different variables.
        (
            "a.go",
            GO("if e != nil || r.n > 1 {\ng()\n}"),
            "e != nil || r.n > 1",
            "r.n > 1 || e != nil",
        ),
        # The variable is assigned between two tests of it.
        ("A.java", JAVA("if (!h) {\nh = open();\nif (!h || a) {\nfail();\n}\n}"), "|| a", "|| b"),
        ("A.java", JAVA("step();\nstep();\nwork();"), "work();", "step();\nwork();"),
        ("a.js", SCRIPT("if (a) {\ng();\n}"), "if", "while"),
        ("a.js", SCRIPT(f"return g(a, b, {CALLBACK});"), "a, b", "b, a"),
        ("a.js", SCRIPT(f"const e = c ? {CALLBACK} : d;"), "c ?", "!c ?"),
        ("a.cs", JAVA("#if ONE || TWO\ng();\n#else\nh();\n#endif"), "ONE", "SIX"),
        (
            "a.rs",
            "fn f() {\n#[cfg(a)]\nlet a = 1;\nlet b = 2;\n}\n",
            "#[cfg(a)]\nlet a = 1;",
            "let a = 1;\n#[cfg(a)]",
        ),
    ],
)
def test_it_is_not_the_same_logic(path, text, old, new):
    assert findings(edited(path, text, old, new))


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.kt", "fun f(clips: Boolean = true) {\ng()\n}\n", "true", "false"),
        ("a.kt", "class A(val make: () -> B = { EMPTY }) {\nfun g() = 1\n}\n", "EMPTY", "FULL"),
        ("a.cpp", "void f(bool flush = false) {\ng();\n}\n", "false", "true"),
        ("A.java", "@interface A {\nboolean keys() default false;\n}\n", "false", "true"),
        ("A.java", JAVA("if (a == null && value == null) g();"), "value", "other"),
        ("a.cs", "class A {\npublic bool IsFixed => false;\n}\n", "false", "true"),
        ("a.cs", JAVA("foreach (var each in filters) g(each);"), "filters", "sinks"),
        ("a.cs", JAVA("if (n is < 0 or > 3) g();"), " or ", " and "),
        ("a.cs", JAVA("if (sink is B inner) g(inner);"), "sink", "source"),
        ("a.cpp", "void f() {\ndelete file;\n}\n", "file", "table"),
        ("a.c", "#define USE_POLL\nint a;\n", "POLL", "SELECT"),
        ("a.js", SCRIPT("const {width} = a;\nreturn width;"), "width", "height"),
    ],
)
def test_it_is_no_rename(path, text, old, new):
    assert findings(edited(path, text, old, new))


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.py", "def f() -> tuple[int, str]:\n    pass\n", "int, str", "str, int"),
        ("a.py", "def f(a: int, b):\n    pass\n", "a: int, b", "a: str, b: str"),
        ("a.ts", "export interface S<T> { a: number }\n", "<T>", ""),
        ("a.ts", "export type F = (a?: number) => void\n", "a?", "a"),
        ("A.java", "public class A {\nint a;\n}\n", "public ", "public final "),
        ("a.ts", "type A = { b: { c: 1; d: 2; } }\n", "d: 2;", "/* d: 2; */"),
        ("a.ts", "class A { static count = 3 }\n", "static ", ""),
    ],
)
def test_what_a_member_promises_is_told(path, text, old, new):
    assert [kind for kind, _ in findings(edited(path, text, old, new))] == ["declaration-changed"]


@pytest.mark.parametrize(
    ("field", "kind"),
    [("int? depth;", "default-changed"), ("int depth = 130;", "statement-added")],
)
def test_a_constructor_that_gives_an_old_field_another_value_changes_a_default(field, kind):
    text = f"class A {{\n{field}\nA() {{\nstart();\n}}\n}}\n"
    [(found, _)] = findings(edited("A.cs", text, "start();", "start();\ndepth = 130;"))
    assert found == kind


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (
            "return { level: a.level ?? null }",
            "return { level: a.level ?? 'auto' }",
            "default-changed",
        ),
        (
            'show("{name} は {value 以上です.")',
            'show("{name} は {value 以上です。")',
            "argument-changed",
        ),
    ],
)
def test_a_fallback_is_a_default_and_a_sentence_is_no_constant(old, new, kind):
    assert [found for found, _ in findings({"a.js": (SCRIPT(old), SCRIPT(new))})] == [kind]


def test_a_guard_for_a_new_parameter_is_routine():
    old = "class A {\nvoid f(int a) {\nwork(a);\n}\n}\n"
    new = old.replace("int a) {", "int a, int most) {\nif (most <= 0) throw new Bad();")
    guards = [each for each in differences({"A.java": (old, new)}) if each.kind == "exit-added"]
    assert [each.trait for each in guards] == ["routine"]


def test_a_stored_lambda_does_not_read_its_variables_yet():
    stores = "table = new Table { { 1, _ => new X(reader) } };\n", "reader = new Reader();\n"
    [(kind, _)] = findings({"A.cs": (JAVA("".join(stores)), JAVA("".join(stores[::-1])))})
    assert kind == "code-changed"


def test_a_derived_trait_is_no_protection():
    text = "#[derive(Default)]\nstruct A { a: u8 }\n"
    [(kind, _)] = findings(edited("a.rs", text, "#[derive(Default)]\n", ""))
    assert kind == "declaration-changed"


def test_a_test_among_production_code_is_quiet_unless_it_was_production_code():
    text = "#[test]\nfn t() {\n    check(1);\n}\n"
    assert [each.harmless for each in differences(edited("a.rs", text, "1", "2"))] == ["test code"]
    assert findings({"a.rs": (text.removeprefix("#[test]\n"), text)})


def test_one_edit_made_twice_in_a_statement_is_told_once():
    call = 'run(describe("the first job of the night"), 1, describe("the first job of the night"));'
    [(_, text)] = findings(edited("A.java", JAVA(call), "describe", "label"))
    assert text.count("became") == 1


def test_an_edit_below_a_macro_that_the_grammar_skips_is_not_called_layout():
    text = "LIB_INLINE A::A(int n)\n    : last_(0)\n{\n    go();\n}\n"
    files = edited(
        "a.h", text, "int n)\n    : last_(0)", "int n, int m)\n    : last_(0)\n    , more_(m)"
    )
    assert not any(each.harmless for each in differences(files))


def test_a_loop_is_not_called_gone_while_another_now_walks_the_same_values():
    loop = "for (const {0} of {1}) {{\nall.add({0})\n}}\n".format
    old, new = loop("a", "mounted") + loop("waiter", "state.waiting"), loop("a", "state.waiting")
    assert "branch-removed" not in dict(findings({"a.js": (SCRIPT(old), SCRIPT(new))}))


@pytest.mark.parametrize(
    ("in_place", "named"),
    [
        ("if (a != null) {\nuse(a.b);\n}", "C b = a.b;\nif (a != null) {\nuse(b);\n}"),
        ("if (a != null && a.n > 0) use();", "int n = a.n;\nif (a != null && n > 0) use();"),
        ("while (a.next()) step();", "boolean more = a.next();\nwhile (more) step();"),
        ("use(a.pop());\nuse(a.pop());", "C c = a.pop();\nuse(c);\nuse(c);"),
        ("count++;\nuse(count + 1);", "int next = count + 1;\ncount++;\nuse(next);"),
        ("for (B b : all) add(new C());", "C c = new C();\nfor (B b : all) add(c);"),
        ("lock();\nuse(this.state);", "C c = this.state;\nlock();\nuse(c);"),
        ("run(() -> now());", "long t = now();\nrun(() -> t);"),
    ],
)
def test_a_named_value_that_is_computed_at_another_time_is_told(in_place, named):
    [(_, extracted)] = findings({"A.java": (JAVA(in_place), JAVA(named))})
    [(_, inlined)] = findings({"A.java": (JAVA(named), JAVA(in_place))})
    assert "no longer where it is used" in extracted and "now computed where" in inlined


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "if (a) {\none();\ntwo();\n} else {\nsix();\n}",
            "if (!a) {\nsix();\n} else {\ntwo();\none();\n}",
        ),
        ("if (a) {\nx = 1;\n} else {\nx = 2;\n}\nuse(x);", "use(x);\nx = a ? 1 : 2;"),
        ("use((Integer) a);", "use((Long) a);"),
    ],
)
def test_a_rewrite_that_alters_an_order_or_a_cast_is_told(old, new):
    assert findings({"A.java": (JAVA(old), JAVA(new))})


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.js", SCRIPT("if (a) { return true }\nreturn false"), SCRIPT("return a")),
        ("a.js", SCRIPT("run(() => load())"), SCRIPT("run(() => { load() })")),
        ("a.js", SCRIPT("const n = a.n\nuse({ n })"), SCRIPT("const m = a.n\nuse({ m })")),
        ("A.java", JAVA("long x = n;\nuse(x * x);"), JAVA("use(n * n);")),
    ],
)
def test_a_shorter_form_that_gives_another_value_is_told(path, old, new):
    assert findings({path: (old, new)})


def test_a_method_that_leaves_its_class_is_told():
    method = "def f(self):\n{0}    go()\n{0}    stop()\n".format
    old, new = (f"class A:\n    n = 1\n{indent}{method(indent)}" for indent in ("    ", ""))
    assert findings({"a.py": (old, new)}) == [
        ("code-changed", "`def f(self)` moved from `A` to the top level.")
    ]


def test_a_rename_that_takes_the_wrong_new_name_is_told():
    methods = "int f() {{\nreturn {2};\n}}\nint g() {{\nreturn {1} - {0};\n}}\n"
    text = "class A {{\nint {0};\nint {1};\n" + methods + "}}\n"
    files = {"A.java": (text.format("lo", "hi", "lo"), text.format("min", "max", "max"))}
    assert findings(files) == [("return-changed", "`return lo` became `return max`.")]


def test_a_call_that_follows_a_signature_with_the_wrong_argument_is_told():
    text = "class A {{\nvoid g({}) {{\nuse(a);\n}}\nvoid f() {{\ng({});\n}}\n}}\n"
    files = {"A.java": (text.format("int a, int b", "x, y"), text.format("int a", "y"))}
    assert "argument-changed" in dict(findings(files))


def test_a_library_that_takes_the_place_of_the_standard_one_is_told():
    text = "use std::sync::Mutex;\nstruct A(Mutex<u8>);\n"
    assert "import-changed" in dict(findings(edited("a.rs", text, "std", "tokio")))


@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        ('"{} of {!r:>9}".format(a, g(b, 2))', 'f"{a} of {g(b, 2)!r:>9}"', True),
        ('"{{x}} {:.2f}".format(a.b[0])', 'f"{{x}} {a.b[0]:.2f}"', True),
        ('"{} of {}".format(a, b)', 'f"{b} of {a}"', False),
        ('"{1} of {0}".format(a, b)', 'f"{a} of {b}"', False),
        ('"{!r}".format(a)', 'f"{a}"', False),
        ('"{}".format(a)', '"{a}"', False),
        ('f"{a, b=}"', 'f"{a,b=}"', False),
        ('f"{{a, b}}"', 'f"{{a,b}}"', False),
        ("typing.Type[A]", "type[A]", True),
        ("typing.List[A]", "set[A]", False),
        ("[typing.cast(T, g(typing.cast(A[B, C], c))) for c in a]", "[g(c) for c in a]", True),
        ("typing.cast(type(b), a)", "a", True),
    ],
)
def test_python_that_is_only_spelled_anew_is_quiet(old, new, is_same):
    before, after = (f"def f(a, b):\n    return {value}\n" for value in (old, new))
    assert (findings({"a.py": (before, after)}) == []) is is_same


def test_a_modifier_is_not_told_as_what_a_type_parameter_became():
    header = "class FieldScopeLogicMapOfManyThings<V> implements FieldScopeLogicContainer<V> {}\n"
    [(_, text)] = findings({"A.java": (header, "final " + header)})
    assert "`<V>` became" not in text and "final class" in text


def test_a_directive_is_no_statement():
    code = "class A {{\nvoid F() {{\nOne();\n{0}Two();\n{1}}}\n{0}void G() {{}}\n{1}}}\n".format
    told = findings({"A.cs": (code("#if NET5\n", "#endif\n"), code("", ""))})
    assert {kind for kind, _ in told} == {"code-changed"}


@pytest.mark.parametrize(("target", "is_ignored"), [("_, failure", False), ("n, _", True)])
def test_an_error_under_another_name_is_not_ignored(target, is_ignored):
    code = "package a\nfunc f() (err error) {{\n\t{} = copyAll(a)\n\treturn {}\n}}\n".format
    told = findings({"a.go": (code("n, err", "wrap(err)"), code(target, "failure"))})
    assert ("exception-swallowed" in dict(told)) is is_ignored


def test_the_operand_of_a_bound_in_a_macro_ends_at_its_block():
    code = "macro_rules! m {{\n() => {{\nif 9 {} end {{ one() }} else {{ two() }}\n}};\n}}\n"
    [(_, text)] = findings({"a.rs": (code.format("<"), code.format("<="))})
    assert text.endswith("only when `9` equals `end`.")


def test_a_type_that_moves_with_a_small_edit_is_not_gone():
    methods = "".join(
        f"    fn step_{name}(&self) -> u32 {{\n        self.{name}.len() + 1\n    }}\n"
        for name in ("first", "second", "third")
    )
    old = f"impl<'a, T: 'a + Sync> Producer for Windows<'a, T> {{\n{methods}}}\n"
    moved = old.replace("'a + Sync", "Sync")
    told = findings({"a.rs": ("mod b;\n" + old, "mod b;\n"), "b.rs": ("", moved)})
    assert not any("is gone" in text for _, text in told)


@pytest.mark.parametrize(
    ("name", "value", "is_quiet"),
    [
        ("XML_MICRO_VERSION", 0, True),
        ("XML_MINOR_VERSION", 4, True),
        ("TLS_MINOR_VERSION", 1, False),
    ],
)
def test_a_part_of_the_release_number_is_quiet_wherever_its_name_says_so(name, value, is_quiet):
    code = f"#define {name} %d\n"
    assert (findings({"a.h": (code % 3, code % value)}) == []) is is_quiet
