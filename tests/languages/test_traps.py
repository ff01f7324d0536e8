"""Where each language makes code look like a comment or layout, or the reverse."""

import pytest

import faultcast
from faultcast.models.ranker.model import RISK_WITHOUT_CODE_CHANGE
from tests.support.repo import RepoBuilder

# Each is a file's name, its text with `old|new` between « and », and whether code changes.
TRAPS = [
    ("dedent.py", "if a:\n    one()\n«    |»two()\n", True),
    ("reindent.py", "if a:\n«  |    »one()\n«  |    »two()\n", False),
    ("in_brackets.py", "f(a,\n«  |      »b)\n", False),
    ("continued.py", "x = a + \\\n«  |      »b\n", False),
    ("floor.py", "x = a // «2|3»\n", True),
    ("hash.py", "x = 'a # «b|c»'\n", True),
    ("raw.py", "x = r'\\'' # «b|c»\n", False),
    ("formatted.py", 'x = f"{a["#"]} «b|c»"\n', True),
    ("docstring.py", 'def f():\n    """One\n    «two|three»."""\n    g()\n', False),
    ("long_string.py", 'x = """One\n«two|three»"""\n', True),
    ("string_argument.py", 'f(\n    """«One|Two»"""\n)\n', True),
    ("joined.py", 'x = \\\n    """«One|Two»"""\n', True),
    ("quotes.py", "x = «'a'|\"a\"»\n", False),
    ("tuple.py", "x = (a«,|»)\n", True),
    ("keyword.py", "def f(«a|b»):\n    return «a|b»\n", True),
    ("template.js", "x = `a // «b|c»`\n", True),
    ("nested_template.js", "x = `a ${f(`/* ${b}`)}\n«c|d» */`\n", True),
    ("after_template.js", "x = `${a}`; // «b|c»\n", False),
    ("regex.js", "x = /[/*]/; y = «1|2»; // */\n", True),
    ("regex_slashes.js", "x = s.replace(/\\/\\//, «1|2»)\n", True),
    ("regex_space.js", "x = /a« |»b/\n", True),
    ("division.js", "x = a / b / c // «d|e»\n", False),
    ("semicolons.js", "f()«;|»\ng()«;|»\n", False),
    ("return_wrapped.js", "function f() {\n  return« |\n  »a\n}\n", True),
    ("shorthand.js", "function f() {\n  const «a|b» = 1\n  return { «a|b» }\n}\n", True),
    ("address.jsx", "x = <a>http://shop/«a|b»</a>\n", True),
    ("slashes.jsx", "x = (\n  <p>\n    // «a|b»\n  </p>\n)\n", True),
    ("apostrophe.tsx", "x = <p>It's {/* «a|b» */}</p>\n", False),
    ("remark.tsx", "x = <p>{/* «a|b» */}</p>\n", False),
    ("generic.ts", "x = <T>(a: T) => a // «b|c»\n", False),
    ("Nested.kt", "/* a /* b */ «c|d» */\nval x = 1\n", False),
    ("AfterNested.kt", "/* a /* b */ c */\nval x = «1|2»\n", True),
    ("Template.kt", 'val x = "${f("//")} «a|b»"\n', True),
    ("Raw.kt", 'val x = """\\""" // «a|b»\n', False),
    ("Flat.java", "/* a /* b */ class Flat { int x = «1|2»; }\n", True),
    ("Block.java", 'class Block { String s = """\n  a:\n«  |    »b\n  """; }\n', True),
    ("Signs.java", "class Signs { int x = a «+ +|++ +»b; }\n", True),
    ("raw.go", "package a\n\nvar x = `\\` // «a|b»\n", False),
    ("in_raw.go", "package a\n\nvar x = `\n// «a|b»\n`\n", True),
    ("directive.go", "//go:build «linux|windows»\n\npackage a\n", True),
    ("rune.go", "package a\n\nvar x = '\"' // «a|b»\n", False),
    ("Verbatim.cs", 'class A { string s = @"\\"; } // «a|b»\n', False),
    ("RawString.cs", 'class A { string s = """\n  " // «a|b»\n  """; }\n', True),
    ("Hole.cs", 'class A { string s = $"{F("//")} «a|b»"; }\n', True),
    ("Region.cs", "class A {\n#region «One|Two»\nint x;\n#endregion\n}\n", False),
    ("Condition.cs", "class A {\n#if «DEBUG|TRACE»\nint x;\n#endif\n}\n", True),
    ("define.c", "#define MOST «1|2»\n", True),
    ("macro_space.c", "#define F« |»(a) a\n", True),
    ("ifdef.c", "#«ifdef|ifndef» A\nint x;\n#endif\n", True),
    ("joined.c", "int x; // a \\\n«b|c»\n", False),
    ("define_remark.c", "#define MOST 1 // «a|b»\n", False),
    ("digits.cpp", "int x = 1'000; // it«'s| is»\n", False),
    ("raw.cpp", 'auto s = R"x()" // «a|b»\n)x";\n', True),
    ("lifetime.rs", "fn f<'a>(a: &'a str) {} // «a|b»'\n", False),
    ("nested.rs", "/* a /* b */ «c|d» */\nfn f() {}\n", False),
    ("raw.rs", 'const S: &str = r#"" // «a|b»"#;\n', True),
    ("attribute.rs", "#[cfg(«unix|windows»)]\nfn f() {}\n", True),
    ("inline.rs", "fn f() {}\n\n#[cfg(test)]\nmod tests {\n    fn t() { g(«1|2»); }\n}\n", False),
    ("below.rs", "#[cfg(test)]\nmod tests {\n    fn t() {}\n}\n\nfn f() { g(«1|2»); }\n", True),
    ("unless.rs", "#[cfg(not(test))]\nmod real {\n    fn t() { g(«1|2»); }\n}\n", True),
]


def version(text, is_new):
    first, *rest = text.split("«")
    pairs = (it.split("»") for it in rest)
    return first + "".join(both.split("|")[is_new] + after for both, after in pairs)


@pytest.fixture(scope="module")
def risks(tmp_path_factory):
    """Few files go into one change, since only so many are compared by their grammars."""
    folder = tmp_path_factory.mktemp("traps")
    repo, found = RepoBuilder(folder / "repo"), {}
    repo.commit("Start", {name: version(text, False) for name, text, _ in TRAPS})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTCAST_CACHE", str(folder / "cache"))
        for start in range(0, len(TRAPS), 30):
            repo.commit("Edit", {name: version(text, True) for name, text, _ in TRAPS[start:][:30]})
            report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
            found |= {file.path: file.risk for file in report.files}
    return found


@pytest.mark.parametrize(("name", "changes_code"), [(name, it) for name, _, it in TRAPS])
def test_whether_code_changes(risks, name, changes_code):
    assert (risks[name] > RISK_WITHOUT_CODE_CHANGE) is changes_code


def test_an_inline_test_module_counts_as_a_changed_test(repo):
    text = "fn f() {{ g({0}); }}\n\n#[cfg(test)]\nmod tests {{\n    fn t() {{ h({0}); }}\n}}\n"
    repo.commit("Start", {"src/a.rs": text.format(1)})
    repo.commit("Edit", {"src/a.rs": text.format(2)})
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert report.tests_changed
    assert [(it.start, it.end) for it in report.files[0].hotspots] == [(1, 1)]
