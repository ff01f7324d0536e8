"""Single cases: what is told, and what only looks as if it were left behind."""

import pytest

from faultcast.mining.usage import limits

UTIL = "def shout(text, times=1):\n    return text.upper() * times\n"
PYTHON = {
    "pkg/__init__.py": "from .util import shout\n",
    "pkg/util.py": UTIL,
    "pkg/main.py": "from pkg import shout as say\ndef run():\n    return say('a', times=2)\n",
}
SCRIPT = {
    "a.js": "export function shout(text) {\n  return text;\n}\n",
    "b.js": "import { shout } from './a';\nshout('b');\n",
}
COMMON = {
    "a.js": "function shout(text) {}\nmodule.exports = { shout };\n",
    "b.js": "const { shout } = require('./a');\nshout('b');\n",
}
JAVA = {
    "Base.java": "class Base {\n  void open() {}\n}\n",
    "Cart.java": "class Cart extends Base {\n  void open() {}\n  int size() { return 1; }\n}\n",
    "Pay.java": "class Pay {\n  void pay(Cart cart) { cart.open(); cart.size(); }\n}\n",
}
SIZE = "  int size() { return 1; }\n"
TWINS = "".join(
    f"def {name}(response):\n    content = response.read_everything(decode=True)\n"
    "    content = content.removeprefix(BYTE_ORDER_MARK)\n"
    "    if len(content) > response.limit:\n"
    "        raise ValueError(response.describe_size(content))\n"
    "    return response.finish_with(content)\n\n\n\n\n\n"
    for name in ("first", "second")
)
SECOND = TWINS.index("def second")
MENDED = TWINS[:SECOND].replace(") > ", ") >= ")


@pytest.mark.parametrize(
    ("files", "edits", "sentence"),
    [
        (
            PYTHON,
            {"pkg/util.py": None, "pkg/text.py": UTIL},
            "`pkg/util.py` has moved, but it is still imported by its old path at "
            "`__init__.py` line 1",
        ),
        (
            PYTHON,
            {"pkg/__init__.py": "VERSION = 1\n"},
            "`shout` can no longer be had from `pkg/__init__.py`, but it is still used at "
            "`main.py` line 1",
        ),
        (
            PYTHON,
            {"pkg/util.py": ("times", "count")},
            "`shout` no longer takes `times`, which is still given in the call at "
            "`main.py` line 3 (in `run`)",
        ),
        (
            PYTHON,
            {"pkg/util.py": ("* times", "* repeats")},
            "Nothing defines `repeats` where it is used, at line 2",
        ),
        (
            PYTHON,
            {"pkg/main.py": ("def run", "from .util import whisper\ndef run")},
            "`whisper` is imported from `pkg/util.py`, which does not define it",
        ),
        (
            SCRIPT,
            {"a.js": ("export ", "")},
            "`shout` can no longer be had from `a.js`, but it is still used at `b.js` line 1",
        ),
        (
            COMMON,
            {"a.js": ("shout", "yell")},
            "`shout` became `yell`, but the old name is still used at `b.js` line 1",
        ),
        (
            {
                "a.py": "class Base:\n    def __init__(self):\n        pass\n",
                "b.py": "from a import Base\nclass Own(Base):\n    def __init__(self):\n"
                "        super().__init__()\n",
            },
            {"a.py": ("(self)", "(self, name)")},
            "`__init__` now needs `name`, which is not given in the call at `b.py` line 4",
        ),
        (
            {
                "a.ts": "export type State = 'open' | 'paid' | 'sent';\n",
                "b.ts": "function f(a) {\n  switch (a.state) {\n    case 'open': case 'paid':\n"
                "    case 'sent': return 1;\n  }\n}\n",
            },
            {"a.ts": ("'sent'", "'sent' | 'held'")},
            "`held` is new. The 3 other members are handled at `b.ts` line 2 (in `f`), "
            "but not this one",
        ),
        (
            PYTHON,
            {"pkg/util.py": ("(text, ", "(style, text, ")},
            "`shout` now needs `style`, which is not given in the call at "
            "`main.py` line 3 (in `run`)",
        ),
        (
            {"a.py": TWINS},
            {"a.py": MENDED + TWINS[SECOND:]},
            "`if len(content) > response.limit:` became `if len(content) >= response.limit:`, "
            "but not in the copy at line 15 (in `second`)",
        ),
    ],
)
def test_what_is_told(told, files, edits, sentence):
    assert told(files, edits) == [sentence]


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        pytest.param(
            PYTHON,
            {"pkg/util.py": "from .text import shout\n", "pkg/text.py": UTIL},
            id="moved and passed on",
        ),
        pytest.param(PYTHON, {"pkg/util.py": ("times=1", "times=1, end='!'")}, id="a new default"),
        pytest.param(
            PYTHON, {"pkg/util.py": "def __getattr__(name):\n    return str\n"}, id="made on demand"
        ),
        pytest.param(SCRIPT, {"a.js": ("(text)", "(text, loud)")}, id="optional in JavaScript"),
        pytest.param(
            SCRIPT, {"a.js": ("return text", "return structuredClone(text)")}, id="a global"
        ),
        pytest.param(
            SCRIPT, {"a.js": ("(text)", "()", "n text", "n arguments[0]")}, id="by `arguments`"
        ),
        pytest.param(
            JAVA,
            {"Cart.java": None, "Pay.java": ("class", "import library.Cart;\nclass")},
            id="now from a library",
        ),
        pytest.param(
            {"A.cs": "class A {\n  int size = 1;\n  int Next() { return size + 1; }\n}\n"},
            {"A.cs": ("size = 1", "size => 1")},
            id="a field that became a property",
        ),
        pytest.param(
            {"A.java": "class A {\n  int next() { return 1; }\n}\n"},
            {
                "A.java": (
                    "  int next() { return 1",
                    '  private String key = "a"\n  private A() {}\n  int next() { return key',
                )
            },
            id="declared on a line that does not parse",
        ),
        pytest.param(
            {"a.py": "class A:\n    LIMIT = 1\n    def f(self):\n        pass\n"},
            {"a.py": ("(self)", "(self, most=LIMIT)")},
            id="a default from the class",
        ),
        pytest.param(
            {"A.cs": "class A {\n  object F(int[] all) {\n    return all;\n  }\n}\n"},
            {"A.cs": ("return all", "return from a in all let twice = 2 * a select twice")},
            id="declared in a query",
        ),
        pytest.param(JAVA, {"Cart.java": ("  void open() {}\n", "")}, id="inherited"),
        pytest.param(
            JAVA, {"Cart.java": (SIZE, "", "class", "@Getter class")}, id="made by an annotation"
        ),
        pytest.param(
            JAVA, {"Cart.java": (SIZE, SIZE + "  int size(int a) { return a; }\n")}, id="overloaded"
        ),
        pytest.param(
            {"a.py": TWINS},
            {"a.py": MENDED + TWINS[SECOND:].replace("True)", "True)[:-1]")},
            id="a copy that is mended in another way",
        ),
    ],
)
def test_what_still_fits(told, files, edits):
    assert told(files, edits) == []


def test_the_base_branch_changed_a_function_that_the_change_calls(told):
    files = PYTHON | {"pkg/new.py": "from .util import shout\ndef go():\n    return 1\n"}
    theirs = {"pkg/util.py": ("text.upper()", "sign(text, password='hunter2hunter2')")}
    [sentence] = told(files, {"pkg/new.py": ("1", "shout('b')")}, on_base=theirs)
    assert sentence.startswith("This change calls `shout`, from `util.py` line 1, and the base")
    assert "sign(text" in sentence and "hunter2" not in sentence
    comment = {"pkg/util.py": ("* times", "* times  # Loud.")}
    assert told(files, {"pkg/new.py": ("1", "shout('b')")}, on_base=comment) == []


def test_the_search_ends_with_its_budget(told, monkeypatch):
    assert told(JAVA, {"Cart.java": (SIZE, "")})
    monkeypatch.setattr(limits, "MAX_WORK", 3)
    assert told(JAVA, {"Cart.java": (SIZE, "")}) == []


SWITCH = """class Pay {
  int fee(State state) {
    log(state);
    switch (state) {
      case OPEN: return charge(ONE_EURO);
      case PAID: return 0;
      %s
    }
    return -1;
  }
}
"""


@pytest.mark.parametrize(
    ("default", "edit", "is_told"),
    [
        ("", (), True),
        ("default: throw new IllegalStateException();", (), True),
        ("default: return 0;", (), True),
        ("default: return charge(ONE_EURO);", (), False),
        ("", ("return 0;", "return 0;\n      default: return 1;"), False),
        ("", ("log(state);", "state = settled(state);"), False),
    ],
)
def test_a_new_member_is_told_unless_the_switch_provides_for_it(told, default, edit, is_told):
    files = {"State.java": "enum State {\n  OPEN,\n  PAID,\n}\n", "Pay.java": SWITCH % default}
    sentences = told(files, {"State.java": ("PAID,", "PAID,\n  HELD,"), "Pay.java": edit})
    assert len(sentences) == is_told


@pytest.mark.parametrize(("value", "is_told"), [("2", True), ("1", False), ("PAID", False)])
def test_another_name_for_an_old_member_needs_no_case(told, value, is_told):
    user = "int f(enum S s) {\nswitch (s) {\ncase OPEN: return 1;\ncase PAID: return 2;\n}\n}\n"
    files = {"s.c": "enum S {\n  OPEN = 0,\n  PAID = 1,\n};\n" + user}
    assert len(told(files, {"s.c": ("= 1,", f"= 1,\n  HELD = {value},")})) == is_told


@pytest.mark.parametrize(
    ("files", "edits"),
    [
        pytest.param(
            {"conf.h": "int a;\n", "conf.h.in": "int a;\n", "b.c": '#include "conf.h"\nint b;\n'},
            {"conf.h": None},
            id="a header that the build makes",
        ),
        pytest.param(
            {
                "a.h": "struct Style { enum value { A }; };\n",
                "b.cpp": '#include "a.h"\nint f() { return Style::A; }\n',
            },
            {
                "a.h": (
                    "struct Style { enum value { A }; };",
                    "namespace Style { enum value { A }; }",
                )
            },
            id="a type that became a namespace",
        ),
        pytest.param(
            {"a.ts": "export type A = { size: number };\n"},
            {"a.ts": ("size: number", "size: number; isBad: (error: unknown) => error is Error")},
            id="a type predicate",
        ),
        pytest.param(
            {"A.java": "class A {\n  int f(Object o) {\n    return 1;\n  }\n}\n"},
            {"A.java": ("1;", "switch (o) { case java.util.Map entry -> f(entry); };")},
            id="a pattern with a qualified type",
        ),
        pytest.param(
            {
                "A.java": "class A {\n  static String cut(String s) {\n    return s.trim();\n  }\n"
                '  int f() {\n    return cut("a").length();\n  }\n}\n'
            },
            {"A.java": ("    return s.trim", "    if (s == null) return null;\n    return s.trim")},
            id="nothing for nothing",
        ),
    ],
)
def test_what_only_looks_left_behind(told, files, edits):
    assert told(files, edits) == []


def test_a_callee_that_the_base_branch_moves_within_its_package_still_fits(told):
    fold = "func Fold(a string) string {\n\treturn lower(a)\n}\n"
    files = {
        "text.go": f"package a\n\nvar limit = 1\n\n{fold}",
        "use.go": "package a\n\nfunc use(a string) string {\n\treturn a\n}\n",
    }
    on_base = {"text.go": (fold, ""), "fold.go": f"package a\n\n{fold}"}
    assert told(files, {"use.go": ("return a", "return Fold(a)")}, on_base) == []


@pytest.mark.parametrize(
    ("member", "use", "is_left_behind"),
    [
        ("Color Color { get; set; }", "void Paint(Color shade = Color.Red) { }", False),
        ("IColor Color { get; set; }", "string Name() { return Describe<Color>(); }", False),
        ("IColor Color { get; set; }", "Color? Pick() { return new Color(); }", False),
        ("Color Color { get; set; }", "void Paint() { Fill(Color); }", True),
        ("IColor Color { get; set; }", "int Depth() { return Color.Depth; }", True),
    ],
)
def test_a_type_stays_when_a_member_of_its_name_goes(told, member, use, is_left_behind):
    declaration = f"    private {member}\n"
    code = f"using Drawing;\nnamespace Shop;\nclass Pen {{\n{declaration}    {use}\n}}\n"
    assert bool(told({"Pen.cs": code}, {"Pen.cs": (declaration, "")})) is is_left_behind
