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
    # Line breaks that a grammar overlooks.
    ("Minus.kt", "fun f() {\n    val x = a« |\n        »- b\n}\n", True),
    ("MinusInCall.kt", "fun f() {\n    g(a« |\n        »- b)\n}\n", False),
    ("Chain.kt", "fun f() {\n    val x = a«|\n        ».b()\n}\n", False),
    ("Call.kt", "fun f() {\n    val x = a«|\n    »(b)\n}\n", True),
    ("Return.kt", "fun f() {\n    return« |\n    »g()\n}\n", True),
    ("long_comment.js", "function f() {\n  return «|/* a\n  b */»g()\n}\n", True),
    ("long_comment.go", "package a\n\nfunc f() (n int) {\n\treturn «|/* a\n\tb */»g()\n}\n", True),
    ("before_operator.go", "package a\n\nvar x = a« |\n\t»+ b\n", True),
    ("after_operator.go", "package a\n\nvar x = a +« |\n\t»b\n", False),
    ("in_parentheses.py", "x = «(|»a +\n    b«)|»\n", True),
    # Commas, semicolons and parentheses.
    ("index.py", "x = d[a«,|»]\n", True),
    ("unpack.py", "for a«,|» in b:\n    pass\n", True),
    ("newer_index.py", "type A = int\nx = d[a«,|»]\n", True),
    ("wrapped.py", "x = «|(\n    »a + b«|\n)»\n", False),
    ("hole.js", "x = [a,«,|»]\n", True),
    ("loop.js", "for («a;;|;a;») g()\n", True),
    ("chain.js", "x = «(a?.b)|a?.b».c\n", True),
    ("grouped.js", "x = «a * b + c|(a * b) + c»\n", False),
    ("regrouped.js", "x = «a * b + c|a * (b + c)»\n", True),
    ("arrow.ts", "x = «(a)|a» => new B«()|»\n", False),
    ("one.rs", "fn f() { g((a«,|»)); }\n", True),
    ("value.rs", "fn f() -> T { g()«|;» }\n", True),
    ("rule.rs", "macro_rules! m { () => { g();«|,» } }\n", True),
    ("arm.rs", "fn f() { match a { B => «return c,|{\n return c;\n }» } }\n", False),
    # The preprocessor.
    ("square.c", "#  define SQ«| »(x) x * x\n", True),
    ("ended.c", "#define A 1«\n| »int x;\n", True),
    ("reflowed.c", "#define A(x) «| \\\n    »g(x)\n", False),
    ("hidden.h", "class «SHOP_API|STOCK_API» Cart {\n  int x;\n};\n", True),
    ("other_branch.c", "int x = g(\n#if A\n1\n#else\n«2|3»\n#endif\n);\n", True),
    (
        "Branch.cs",
        "class A { int x = G(\n#if A\n1\n#else\nH«| »(2) // «a|b»\n#endif\n); }\n",
        False,
    ),
    ("Text.cs", 'class A { int x = G(\n#if A\n1\n#else\n"a«| »("\n#endif\n); }\n', True),
    ("sorted.c", '«#include "b.h"\n#include "a.h"\n|»#include "a.h"\n«|#include "b.h"\n»', False),
    ("named_in.ts", "interface A {\n  a: B«;|»\n  in?: C«;|»\n}\n", False),
    # Other line ends than LF.
    ("cr_operator.py", "# a\rx = a «<|>» b\n", True),
    ("cr_operator.c", "// a\rint x = a «<|>» b;\rint y;\n", True),
    ("cr_among_lf.py", "y = 1\n# a\rx = a «<|>» b\nz = 1\n", True),
    ("cr.py", "# a\rx = «1|2»\r\n", True),
    ("cr.go", "package a\r// a\rvar x = «1|2»\n", True),
    ("cr_comment.c", "// «a|b»\rint x;\n", False),
    ("Separator.cs", "class A {\n// a\u2028int x = «1|2»;\n}\n", True),
    ("blank_line.js", "x = `a\n«|\n»b`\n", True),
    # Comments and strings that something obeys.
    ("cgo.go", 'package a\n\n// #define MOST «1|2»\nimport "C"\n', True),
    ("pragma.jsx", "/** @jsx «h|g» */\nx = <a />\n", True),
    ("shebang.py", "#!/usr/bin/python«2|3»\nx = 1\n", True),
    ("no_docstring.py", 'def f():\n    f"""{«g|h»()}"""\n', True),
    ("text.jsx", "x = <p>a« |\n»<b /></p>\n", True),
    ("rewrapped.jsx", 'x = <p>a« |{" "}\n  »<b /> c« |\n  »d</p>\n', False),
    ("Final.java", "«final |»class Final {}\n", True),
    ("FinalLocal.java", "class A { void f() { «final |»int a = 1; } }\n", False),
    ("Broken.java", 'class A { String s = "one «|"\n + "»two"; }\n', False),
    ("ends_early.rs", "#[cfg(test)]\nmod t {\n    }\n    fn f() {\n        g(«1|2»);\n}\n", True),
    # New names.
    ("local.py", "def f():\n    «a|b» = g()\n    return «a|b»\n", False),
    ("global.py", "def f():\n    global a\n    «a|b» = g()\n    return «a|b»\n", True),
    ("closure.py", "def f():\n    h = lambda: a\n    «a|b» = g()\n    return «a|b», h\n", True),
    ("hoisted.js", "function f() {\n  { var «a|b» = 1\n  g(«a|b») }\n  return a\n}\n", True),
    ("shadow.rs", "fn f() {\n    let «a|b» = «a|b» + 1;\n    g(«a|b»);\n}\n", True),
    ("field.go", "package a\n\nfunc f() T {\n\t«a|b» := 1\n\treturn T{«a|b»: 2}\n}\n", True),
    ("member.ts", "class A {\n  constructor(private «a|b»: T) {\n    g(«a|b»)\n  }\n}\n", True),
    ("NameOf.cs", "class A { void F() { var «a|b» = 1; G(nameof(«a|b»)); } }\n", True),
    # Files that do not parse.
    ("unparsed.h", "BEGIN(a, {\nint  x; // «a|b»\n", False),
    ("Unparsed.kt", "fun f( {\n    // «a|b»\n«|    // c\n»    g()\n", False),
    ("unparsed.jsx", "x = (<p>\n  // «a|b»\n</p>\n", True),
    ("unparsed.ts", "function f( {\n  return« |\n  »a\n", True),
]


def version(text, is_new):
    first, *rest = text.split("«")
    pairs = (it.split("»") for it in rest)
    return first + "".join(both.split("|")[is_new] + after for both, after in pairs)


@pytest.fixture(scope="module")
def risks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("traps")
    repo = RepoBuilder(folder / "repo")
    for is_new in (False, True):
        repo.commit("Edit", {name: version(text, is_new) for name, text, _ in TRAPS})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTCAST_CACHE", str(folder / "cache"))
        report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    return {file.path: file.risk for file in report.files}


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


@pytest.mark.parametrize(
    "text", ["<code>/api/*</code>", "<pre>\n/**\n</pre>", "<p>`</p>;\nconst b = `\n/*\n`"]
)
@pytest.mark.parametrize("is_in_the_change", [False, True])
def test_code_after_text_that_looks_like_a_comment_scores_as_any_code(repo, text, is_in_the_change):
    code = "".join(f"export const f{n} = (a) => a > {n} ? g(a) : 0;\n" for n in range(240))
    heads = {
        "a.jsx": f"const a = {text};\n",
        "b.jsx": f"const a = {text.replace('*', 'x').replace('`</', 'x</')};\n",
    }
    repo.commit("Start", {name: "" if is_in_the_change else head for name, head in heads.items()})
    repo.commit("Edit", {name: f"{head}{code}/** End. */\n" for name, head in heads.items()})
    one, other = faultcast.score(repo.path, base="HEAD^", head="HEAD").files
    assert one.risk == pytest.approx(other.risk, rel=0.05)
    assert one.risk > 0.05


def test_a_qt_translation_is_not_typescript(repo):
    for word in ("Een", "Twee"):
        repo.commit("Translate", {"src/app_nl.ts": f'<?xml version="1.0"?>\n<TS>{word}</TS>\n'})
    report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
    assert not report.files
