"""Small edits that a name, a declaration's form or a gap in a grammar could hide."""

import pytest

from faultcast.syntax.languages.registry import language_of
from faultcast.syntax.languages.source import SourceFile
from faultcast.syntax.structure.functions import function_at
from tests.checks.edits import differences, findings

FILES = {
    "a.py": """import json
from typing import Callable
from .shop import cart
PATTERN = re.compile(r"^a+$")
class A:
    size: int = 3
    @staticmethod
    @cached
    async def f(a, timeout: float = 5.0) -> t.Optional[int]:
        r = await get(a, verify=True)
        log.append(records)
        audit_log.delete(a)
        log.info("Took %s", queue.pop())
        single = 1,
        if a:
            if b:
                one()
        elif c:
            two()
        cart.checkout()
        write_log("One was sold")
        db.run("SELECT a FROM t WHERE a = 1 AND b = 2")
        v = a or b
        try:
            return os.stat(a)
        except Exception as error:
            if error.errno == 2:
                raise Missing()
            raise
""",
    "A.java": """import java.util.Date;
class A {
  String minTlsVersion = "1.2";
  enum E { ONE, TWO }
  static int n = 0;
  int f(int a) {
    try {
      dbHelper.exec("DELETE FROM users WHERE id = ?", a);
      transferRepo.save("rent money", a);
    } finally {
      in.close();
      out.close();
    }
    int k = a;
    step();
    step();
    if (!file.delete()) log.warn("It stays");
    return k > b ? k : b;
  }
}
""",
    "a.go": """package a
import (
\t"crypto/rand"
\t_ "a/driver"
)
func f() {
\tif a {
\t\terr = g()
\t}
\tlog.Fatal("It is over")
\tif err != nil {
\t\tlog.Print(err)
\t}
\treturn fmt.Errorf("reading the list: %w", err)
}
type T struct {
\tRaw json.RawMessage `json:"raw" shop:"key=one two"`
}
""",
    "a.cs": "class A {\n void F() {\n  using var s = Open();\n  s.Go();\n }\n}\n",
    "a.h": "#ifdef A\n#define N 3\n#endif\ntypedef struct {\n int a;\n long b;\n} pair;\n",
    "a.ts": 'import "./setup"\nimport fs from "fs"\nexport interface A {\n a: string\n}\n',
}


@pytest.mark.parametrize(
    ("path", "old", "new", "kind"),
    [
        ("a.py", "a+$", "a+", "constant-changed"),
        ("a.py", "size: int", "size: str", "declaration-changed"),
        ("a.py", "    @staticmethod\n", "", "annotation-removed"),
        ("a.py", "@staticmethod\n    @cached", "@cached\n    @staticmethod", "contract-changed"),
        ("a.py", "async def", "def", "contract-changed"),
        ("a.py", "= 5.0", "= None", "default-changed"),
        ("a.py", "t.Optional[int]", "int", "declaration-changed"),
        ("a.py", "verify=True", "verify=False", "constant-changed"),
        ("a.py", "await get", "get", "contract-changed"),
        ("a.py", "        log.append(records)\n", "", "statement-removed"),
        ("a.py", "        audit_log.delete(a)\n", "", "statement-removed"),
        ("a.py", '        log.info("Took %s", queue.pop())\n', "", "statement-removed"),
        ("a.py", "single = 1,", "single = 1", "value-changed"),
        ("a.py", "elif c:\n", "    elif c:\n    ", "order-changed"),
        ("a.py", "        cart.checkout()\n", "", "statement-removed"),
        ("a.py", "One was sold", "%s", "constant-changed"),
        ("a.py", " AND ", " OR ", "constant-changed"),
        ("a.py", "a or b", "b or a", "value-changed"),
        ("a.py", "Exception as", "BaseException as", "condition-changed"),
        ("a.py", "errno == 2", "errno != 2", "condition-changed"),
        ("a.py", "import json", "import simplejson as json", "import-changed"),
        ("a.py", "from .shop", "from .store", "code-changed"),
        ("a.py", "import json", "import json\nimport os", "code-changed"),
        ("A.java", "util", "sql", "import-changed"),
        ("A.java", '"1.2"', '"1.0"', "constant-changed"),
        ("A.java", "ONE, TWO", "TWO, ONE", "code-changed"),
        ("A.java", "static int", "int", "declaration-changed"),
        ("A.java", " WHERE id = ?", "", "constant-changed"),
        ("A.java", 'money", a', 'money", -a', "argument-changed"),
        ("A.java", "in.close();\n      out.close();", "out.flush();", "cleanup-removed"),
        ("A.java", "int k", "long k", "declaration-changed"),
        ("A.java", "step();\n    step();", "step();", "statement-removed"),
        ("A.java", '    if (!file.delete()) log.warn("It stays");\n', "", "code-changed"),
        ("A.java", "k > b", "k >= b", "bound-changed"),
        ("A.java", "class A", "class A extends B", "declaration-changed"),
        ("a.go", "package a", "package b", "declaration-changed"),
        ("a.go", "err != nil", "err == nil", "condition-changed"),
        ("a.go", "%w", "%v", "argument-changed"),
        ("a.go", "key=one", "key=other", "declaration-changed"),
        ("a.go", "crypto", "math", "import-changed"),
        ("a.go", '\t_ "a/driver"\n', "", "code-changed"),
        ("a.go", "err =", "err :=", "contract-changed"),
        ("a.go", '\tlog.Fatal("It is over")\n', "", "statement-removed"),
        ("a.cs", "using var", "var", "cleanup-removed"),
        ("a.h", "ifdef", "ifndef", "code-changed"),
        ("a.h", "int a;\n long b;", "long b;\n int a;", "code-changed"),
        ("a.ts", 'import "./setup"\n', "", "code-changed"),
        ("a.ts", "a: string", "a: number", "declaration-changed"),
    ],
)
def test_it_is_told(path, old, new, kind):
    found = findings({path: (FILES[path], FILES[path].replace(old, new))})
    assert kind == (found[0][0] if found else None)


@pytest.mark.parametrize(
    ("path", "old", "new", "reason"),
    [
        ("a.py", "from typing", "from collections.abc", "imports"),
        ("a.py", "t.Optional[int]", "int | None", "types only"),
        ("a.ts", '"fs"', '"node:fs"', "imports"),
        ("A.java", "It stays", "It is still there", "logging"),
    ],
)
def test_it_is_quiet_for_a_reason(path, old, new, reason):
    found = differences({path: (FILES[path], FILES[path].replace(old, new))})
    assert [each.harmless for each in found] == [reason]


def test_a_function_that_moves_to_another_file_is_compared_with_itself():
    function = "def {}(url, other):\n    return url.host == other.host and url.port {} other.port\n"
    rest = "def kept():\n    pass\n"

    def moved(sign):
        return findings(
            {
                "a.py": (rest + function.format("same", "=="), rest),
                "b.py": (rest, rest + function.format("_same", sign)),
            }
        )

    assert moved("==") == []
    [(_, text)] = moved("!=")
    assert text.startswith("`_same` moved, and changed on the way.")


def test_a_call_that_moves_to_a_fields_value_is_not_called_gone():
    old = "class A {\nMap m;\nA() {\nm = load(a, b);\nstart();\n}\n}\n"
    new = "class A {\nMap m = load(a, b);\nA() {\nstart();\n}\n}\n"
    text = "`m = load(a, b)` is taken out here, and the same code is written in `m`."
    assert ("code-changed", text) in findings({"A.java": (old, new)})


@pytest.mark.parametrize(
    ("path", "text", "old", "new"),
    [
        ("a.kt", "fun f(a: Int) {\n  val x = a - b\n}\n", "a - b", "a\n  - b"),
        ("a.kt", "fun f() {\nwhen (a) {\nis B if a.n > 1 -> g()\n}\n}\n", "> 1", "> 2"),
        ("a.c", "#  define SQ(x) x * x\n", "SQ(x)", "SQ (x)"),
        ("a.c", "int f() {\n g(1,\n#if A\n 2,\n#endif\n 3);\n}\n", "#if A", "#if B"),
        ("a.cpp", "class SHOP_API Cart {\nQ_OBJECT\nint f() { return 1; }\n};\n", "1", "2"),
        ("a.cpp", "class Cart {\nQ_OBJECT\nint f();\n};\n", "Q_OBJECT\n", ""),
        ("a.js", "function f() {\n  if (a === b\n  && c) g()\n}\n", "&& c", "true && c"),
        ("a.jsx", "const f = () => <p>a & b {n > 1}</p>\n", "> 1", "> 2"),
        ("a.js", "function f() {\n  return /* a */ x\n}\n", "/* a */", "/* a\n*/"),
    ],
)
def test_what_a_grammar_lacks_or_layout_means_is_told(path, text, old, new):
    assert findings({path: (text, text.replace(old, new))})


def test_an_overload_that_keeps_its_header_is_not_called_new():
    body = "{\ncheck(a);\nstore(a, 1);\nreturn build(a);\n}\n"
    old = f"class A {{\nA make(int a) {body}}}\n"
    new = f"class A {{\nA make(int a) {{\nreturn make(a, 0);\n}}\nA make(int a, int b) {body}}}\n"
    assert "`A make(int a)` is new." not in dict(findings({"A.java": (old, new)})).values()


def test_a_function_is_not_called_gone_while_its_twin_stays():
    twin = "#[cfg({})]\nfn name(a: u8) -> u8 {{\n    {}\n}}\n"
    kept = twin.format("unix", "a")
    assert findings({"a.rs": (kept + twin.format("windows", "wide(a)"), kept)}) == [
        ("deleted-code", "`fn name(a: u8) -> u8` is removed or rewritten here.")
    ]


def test_a_new_override_is_told_as_one():
    old = "class A(B):\n    size = 1\n"
    new = f"{old}    def to_url(self, v):\n        return super().to_url(v).rstrip('0')\n"
    [(_, text)] = findings({"a.py": (old, new)})
    assert text.endswith("It overrides or implements a method of a base type.")


def test_a_second_call_of_an_extracted_function_is_told(said):
    helper = "void checkCode(R r) {\nif (r.code > 299) throw new Bad(r);\n}"
    old = "first(a);\nsecond(b);\nif (b.code > 299) throw new Bad(b);"
    new = "checkCode(a);\nfirst(a);\nsecond(b);\ncheckCode(b);"
    assert said(old, new, members=("", helper)) == [("statement-added", "`checkCode(a)` is new.")]


def test_code_that_the_file_still_holds_is_not_called_gone_or_new():
    guard = "    if debug.enabled:\n        curl.setopt(VERBOSE, 1)\n"
    create, setup = "def create():\n    make(1)\n", "def setup():\n    prepare(2)\n"
    texts = [
        text for _, text in findings({"a.py": (create + guard + setup, create + setup + guard)})
    ]
    assert texts and all("the same code is" in text for text in texts)


def test_a_lambda_in_a_new_condition_is_not_what_the_branch_leads_to():
    branch = "\tif drop(all, func(h string) bool { return h == x }) {\n\t\tadd(all)\n\t}\n"
    old, new = (f"package a\nfunc f() {{\n{body}\twork()\n}}\n" for body in ("", branch))
    [(_, text)] = findings({"a.go": (old, new)})
    assert text.endswith("leads to `add(all)`.")


def test_the_layout_of_a_macro_beside_a_real_edit_is_quiet():
    old, new = "#define E(r) exit( r )\nint a = 1;\n", "#define E(r) exit(r)\nint a = 2;\n"
    assert [kind for kind, _ in findings({"a.c": (old, new)})] == ["constant-changed"]


def test_unpacking_one_value_is_not_the_same_as_assigning_it():
    old, new = (f"def f(args):\n    {name} = args\n    run(one)\n" for name in ("(one)", "(one,)"))
    [(_, text)] = findings({"a.py": (old, new)})
    assert "`(one,) = args`" in text


def test_code_that_was_commented_out_is_gone():
    line = "const empty = Object.create(null);\n"
    [(_, text)] = findings({"a.js": (f"{line}run();\n", f"// {line}run();\n")})
    assert text.endswith("is gone.")


def test_a_quotation_that_ends_before_the_last_edit_says_so():
    middle = "echo and so on\n" * 20
    old, new = (f"package a\nvar s = `{word}\n{middle}{word}`\n" for word in ("one", "two"))
    [(_, text)] = findings({"a.go": (old, new)})
    assert text.endswith(", and more after that.")


def test_no_failure_is_ignored_if_the_call_gives_none_any_more():
    old = "\tv, err := parse(s)\n\tif err != nil {\n\t\treturn err\n\t}\n"
    files = (
        f"package a\nfunc f(s string) error {{\n{body}\treturn use(v)\n}}\n"
        for body in (old, "\tv := parse(s)\n")
    )
    kinds = [kind for kind, _ in findings({"a.go": tuple(files)})]
    assert "guard-removed" in kinds and "exception-swallowed" not in kinds


def test_common_code_is_not_said_to_move_between_functions():
    end = "    out.endControlFlow()\n"
    one, two, three = (f"def {name}(out):\n    {name}_step(out)\n" for name in "abc")
    texts = findings({"a.py": (one + end + two + three + end, one + two + end + three + end)})
    assert texts and not any("moved to" in text for _, text in texts)


def test_a_nested_kotlin_class_may_have_its_constructor_on_the_next_line():
    old, new = (
        "class Outer {\n  class Inner\n  private constructor(val x: Int) {\n"
        f"    fun f(): Boolean {{\n      return x {sign} 3\n    }}\n  }}\n}}\n"
        for sign in ("<", "<=")
    )
    assert [kind for kind, _ in findings({"a.kt": (old, new)})] == ["bound-changed"]


def test_another_form_of_one_import_is_no_other_source():
    old, new = 'const fs = require("node:fs");\n', 'import fs from "node:fs";\n'
    texts = [text for _, text in findings({"a.js": (f"{old}fs.run();\n", f"{new}fs.run();\n")})]
    assert texts[-1] == "`fs` is imported from `node:fs` in another form."


def test_a_line_that_starts_with_a_hidden_macro_belongs_to_its_function():
    text = b"namespace a {\nLIB_INLINE std::vector<int> shelf::get(int at) {\n  return at;\n}\n}\n"
    assert function_at(SourceFile.of(language_of("a.h"), text), 2).name == "get"


@pytest.mark.parametrize(
    ("path", "frame", "is_told"),
    [
        ("A.cs", "class A {{\nvoid F(H h) {{\n{};\n{};\n}}\n}}\n", True),
        ("A.kt", "fun f(h: H) {{\n{}\n{}\n}}\n", True),
        ("a.py", "def f(h):\n    {}\n    {}\n", True),
        ("a.ts", "function f(h: H) {{\n{}\n{}\n}}\n", True),
        ("a.go", "package a\n\nfunc f(h *H) {{\n{}\n{}\n}}\n", False),
    ],
)
def test_two_stores_into_one_object_may_run_setters(path, frame, is_told):
    stores = "h.user = x", "h.useDefault = y"
    found = findings({path: (frame.format(*stores), frame.format(*reversed(stores)))})
    assert [text for _, text in found] == [
        "`h.useDefault = y` now runs before `h.user = x`."
    ] * is_told


@pytest.mark.parametrize(
    ("old", "new", "checks"),
    [("a -\n b", "a\n - b", 2), ("a.abs().min(b)", "a.abs()\n .min(b)", 1)],
)
def test_a_line_break_with_a_meaning_is_told_beside_other_edits(old, new, checks):
    text = "fun f(a: Int, b: Int): Int {{\nval c = {}\nreturn c\n}}\nfun g() = {}\n"
    assert len(findings({"A.kt": (text.format(old, 1), text.format(new, 2))})) == checks


def test_a_statement_after_an_empty_line_extends_the_function_above():
    old = "class A:\n    def f(self):\n        self.a = 1\n\n    def g(self):\n        pass\n"
    new = old.replace("    def g", "        # Why.\n        self.b = size(2)\n\n    def g")
    assert findings({"a.py": (old, new)}) == [("statement-added", "`self.b = size(2)` is new.")]


def test_an_import_that_loads_another_library_is_told():
    old, new = "export const f = () => 1;\n", "export const f = () => crypto.randomInt(9);\n"
    found = findings({"a.js": (old, f"import crypto from 'crypto';\n{new}")})
    assert ("code-changed", "The file now imports `crypto`.") in found


def test_a_deprecation_that_stops_the_build_is_no_remark():
    old = "class A {\npublic void F() { G(); }\n}\n"
    kinds = [
        [kind for kind, _ in findings({"a.cs": (old, old.replace("public", f"{mark}\npublic"))})]
        for mark in ('[Obsolete("Use G")]', '[Obsolete("Use G", true)]')
    ]
    assert kinds == [[], ["contract-changed"]]


def test_a_value_that_is_named_as_a_default_is_one():
    old, new = (f"class A {{\nconst Mode DefaultMode = {value};\n}}\n" for value in ("~a", "a | b"))
    assert [kind for kind, _ in findings({"a.cs": (old, new)})] == ["default-changed"]


def test_a_value_that_is_chosen_for_a_new_parameter_is_told():
    old = "function stop(a) {\n  halt(a);\n}\nfunction run(b) {\n  stop(b);\n}\n"
    new = old.replace("stop(a)", "stop(a, why)").replace("stop(b)", "stop(b, { code: 13 })")
    assert any("code: 13" in text for _, text in findings({"a.js": (old, new)}))


def test_a_property_does_not_stand_in_the_method_beside_it():
    old = "module.exports = {\n  A: 1,\n  NOOP: () => {}\n};\n"
    [check] = differences({"a.js": (old, old.replace("A: 1", "A: 2"))})
    assert check.function is None


@pytest.mark.parametrize(
    ("path", "old", "new", "told"),
    [
        (
            "a.py",
            "def f():\n    go()\n",
            "def f():\n    warnings.warn(OLD)\n    go()\n",
            "warnings.warn",
        ),
        (
            "a.py",
            "def safe(a):\n    go(a)\n\n\nsafe(1)\n",
            "def _safe(a):\n    go(a)\n\n\n_safe(1)\nOLD = 'safe'\n",
            "_safe",
        ),
        (
            "a.js",
            "function f(a) {\n  put(`${a}`);\n}\n",
            "function f(a) {\n  const b = `strip(${a})`;\n  put(`${b}`);\n}\n",
            "strip",
        ),
        (
            "a.rs",
            "fn f() {\nlet one = build();\nrun(one);\n}\n",
            "fn f() {\nlet other = channel();\nrun(other);\n}\n",
            "channel",
        ),
    ],
    ids=["a warning", "a name that becomes private", "a value used in a string", "another value"],
)
def test_what_only_looks_harmless(path, old, new, told):
    assert any(told in text for _, text in findings({path: (old, new)}))


TYPE_BODIES = ["interface A {%s a: string;\n b: 1 }\n", "type A = {%s a: string;\n b: 1 }\n"]


@pytest.mark.parametrize("path", ["a.ts", "a.tsx"])
@pytest.mark.parametrize("body", TYPE_BODIES)
@pytest.mark.parametrize("before", ["", "\n ", " /** Why. */", " // Why.\n"])
@pytest.mark.parametrize("separator", ",;")
def test_a_separator_before_a_types_first_member_breaks_the_file(path, body, before, separator):
    checks = findings({path: (body % before, body % (before + separator))})
    assert [kind for kind, _ in checks] == ["syntax-error"]


@pytest.mark.parametrize("body", TYPE_BODIES)
@pytest.mark.parametrize("separator", [",", "\n ,", " /* Why. */;", ""])
def test_any_separator_may_follow_a_types_member(body, separator):
    old = body % ""
    assert findings({"a.ts": (old, old.replace(";", separator))}) == []


def test_a_member_that_the_grammar_cannot_read_is_not_called_gone():
    old = "interface A {\n a: string;\n b: number;\n}\n"
    texts = [text for _, text in findings({"a.ts": (old, old.replace("string;", "string;,"))})]
    assert "`a: string;` became `a: string;,`." in texts
    assert not any("gone" in text for text in texts)


@pytest.mark.parametrize("rest", [" as A", " satisfies A", ".a", "[key]"])
def test_an_arrows_object_that_loses_its_parentheses_breaks_the_file(rest):
    old, new = (f"const f = () => {body}{rest};\n" for body in ("({ a: 1 })", "{ a: 1 }"))
    assert [kind for kind, _ in findings({"a.ts": (old, new)})] == ["syntax-error"]


@pytest.mark.parametrize(
    "code",
    [
        "f = () => ({ a } as A)",
        "f = a ? () => {} : () => { b }",
        "f = () => {} // Why.\n[a].map(g)",
        "type F = () => { a: 1 }[]",
        'text = "{, () => {} as A"',
    ],
)
def test_what_only_resembles_an_accepted_mistake_is_none(code):
    assert SourceFile.of(language_of("a.ts"), code.encode()).first_error_line is None
