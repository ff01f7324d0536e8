"""Edits that leave behaviour as it was, about which nothing is said."""

import pytest

from tests.checks.edits import findings

BODIES = {
    "layout": ("if (a<b) { work(a,b); }", "if (a < b)\n  work(\n    a, b);"),
    "final": ("int n = a;\nuse(n);", "final int n = a;\nuse(n);"),
    "brackets": ("return (a * b) + (a);", "return a * b + a;"),
    "this": ("this.count = a;", "count = a;"),
    "short assignment": ("count = count + a;\ni += 1;", "count += a;\n++i;"),
    "is empty": ("if (all.size() == 0) work(a);", "if (all.isEmpty()) work(a);"),
    "type arguments": ("use(Lists.<String>of(a));", "use(Lists.of(a));"),
    "declared type": ("List<String> all = load(a);", "var all = load(a);"),
    "cast": ("use(((Text) node).data());", "use(node.data());"),
    "qualifier": ("if (n instanceof org.shop.nodes.Text) f();", "if (n instanceof Text) f();"),
    "renamed local": (
        "int n = a;\nif (n > b) use(n);",
        "int count = a;\nif (count > b) use(count);",
    ),
    "renamed in a loop": ("for (Item i : all) use(i);", "for (Item item : all) use(item);"),
    "renamed in a lambda": ("all.forEach(i -> use(i));", "all.forEach(item -> use(item));"),
    "new log": ("work(a);", 'log.info("Working on {}", a);\nwork(a);'),
    "lost log": ('if (LOG.isDebugEnabled()) {\nLOG.debug("x");\n}\nwork(a);', "work(a);"),
    "other log": ('logger.info("Start", a);', 'logger.debug("Begin", b);'),
    "message": ('throw new Oops("It is too small");', 'throw new Oops("Too small: " + a);'),
    "message of a check": (
        'checkArgument(a > 0, "must be positive");',
        'checkArgument(a > 0, "a must be above zero: %s", a);',
    ),
    "sentence": ('show("Your order is on its way");', 'show("Your order has been sent");'),
    "extracted variable": ("if (a + b > most) f();", "int sum = a + b;\nif (sum > most) f();"),
    "inlined variable": ("int sum = a + b;\nreturn sum * 2;", "return (a + b) * 2;"),
    "extracted in two steps": (
        "use(shop.shelf(a).top());",
        "Shelf shelf = shop.shelf(a);\nItem top = shelf.top();\nuse(top);",
    ),
    "lambda's block": ("all.map(i -> use(i));", "all.map(i -> {\nreturn use(i);\n});"),
    "arrow cases": (
        "switch (a) {\ncase 1:\none();\nbreak;\ncase 2:\ntwo();\nbreak;\n}",
        "switch (a) {\ncase 1 -> one();\ncase 2 -> two();\n}",
    ),
    "merged ifs": (
        "if (a < 0) {\nreturn 0;\n}\nif (b < 0) {\nreturn 0;\n}\nreturn a;",
        "if (a < 0 || b < 0) {\nreturn 0;\n}\nreturn a;",
    ),
    "nested ifs": ("if (one && two) {\nwork(a);\n}", "if (one) {\nif (two) {\nwork(a);\n}\n}"),
    "flipped if": (
        "if (a != b) {\none();\n} else {\ntwo();\n}",
        "if (a == b) {\ntwo();\n} else {\none();\n}",
    ),
    "guard for nesting": (
        "for (Item i : all) {\nif (i.isOpen()) {\nuse(i);\n}\n}",
        "for (Item i : all) {\nif (!i.isOpen()) {\ncontinue;\n}\nuse(i);\n}",
    ),
    "else after return": (
        "if (one) {\nreturn a;\n} else {\nwork(b);\nreturn b;\n}",
        "if (one) {\nreturn a;\n}\nwork(b);\nreturn b;",
    ),
    "negation moved in": ("while (!(one || a < b)) f();", "while (!one && a >= b) f();"),
    "turned comparison": ("if (a < b) work(a);", "if (b > a) work(a);"),
    "choice": ("if (one) {\nn = 1;\n} else {\nn = -1;\n}", "n = one ? 1 : -1;"),
    "boolean result": (
        "if (s == null) {\nreturn false;\n}\nreturn s.ok();",
        "return s != null && s.ok();",
    ),
    "merged handlers": (
        "try {\nf();\n} catch (Low e) {\nundo(e);\n} catch (High e) {\nundo(e);\n}",
        "try {\nf();\n} catch (Low | High e) {\nundo(e);\n}",
    ),
    "loop in another form": (
        "for (; more(); ) {\nwork(a);\n}",
        "while (more()) {\nwork(a);\n}",
    ),
    "independent stores": ("this.x = a;\nthis.y = b;", "this.y = b;\nthis.x = a;"),
}


@pytest.mark.parametrize("name", BODIES)
def test_within_a_body(said, name):
    old, new = BODIES[name]
    assert said(old, new) == said(new, old) == []


def test_a_clean_up_that_becomes_a_resource_is_not_called_gone(said):
    old = "In in = open(a);\ntry {\nuse(in);\n} finally {\nin.close();\n}"
    [(kind, text)] = said(old, "try (In in = open(a)) {\nuse(in);\n}")
    assert (kind, text) == (
        "code-changed",
        "`try` became `try (In in = open(a))`, and `in.close()` is removed or rewritten here.",
    )


MEMBERS = {
    "renamed method": (
        ("stock(a);", "void stock(int n) {\ncount += n;\n}"),
        ("restock(a);", "void restock(int n) {\ncount += n;\n}"),
    ),
    "renamed field": (("use(size);", "int size;"), ("use(length);", "int length;")),
    "extracted constant": (
        ("wait(60 * 1000);", ""),
        ("wait(MINUTE);", "static final int MINUTE = 60 * 1000;"),
    ),
    "extracted statements": (
        ("if (a < 0) throw new Low();\nopen(a);\nsend(a, b);\nreturn a;", ""),
        (
            "deliver(a, b);\nreturn a;",
            "void deliver(int x, int y) {\nif (x < 0) throw new Low();\nopen(x);\nsend(x, y);\n}",
        ),
    ),
    "extracted expression": (
        ("if (name == null || name.isBlank()) work(a);", ""),
        (
            "if (isMissing(name)) work(a);",
            "boolean isMissing(String s) {\nreturn s == null || s.isBlank();\n}",
        ),
    ),
    "sorted members": (
        ("", "void g() {\none();\n}\nvoid h() {\ntwo();\n}"),
        ("", "void h() {\ntwo();\n}\nvoid g() {\none();\n}"),
    ),
    "remark": (("", '@Override\n@SuppressWarnings("x")\nvoid g() {}'), ("", "void g() {}")),
    "release": (("", 'String VERSION = "1.2.0";'), ("", 'String VERSION = "1.3.0";')),
}


@pytest.mark.parametrize("name", MEMBERS)
def test_across_members(said, name):
    (old, old_members), (new, new_members) = MEMBERS[name]
    assert said(old, new, members=(old_members, new_members)) == []
    assert said(new, old, members=(new_members, old_members)) == []


SIGNATURES = {
    "new parameter": (
        ("return g(a);", "int g(int x) {\nreturn x;\n}"),
        ("return g(b, a);", "int g(\nint unused, int x) {\nreturn x;\n}"),
    ),
    "parameter on a later line": (
        ("return g(b, a);", "int g(\nint unused, int x) {\nreturn x;\n}"),
        ("return g(a);", "int g(\nint x) {\nreturn x;\n}"),
    ),
    "reordered parameters": (
        ("g(a, name);", "void g(int x, String s) {}"),
        ("g(name, a);", "void g(String s, int x) {}"),
    ),
    "constructor's parameter": (
        ("use(new A(a));", "A(int x) {\nthis.x = x;\n}"),
        ("use(new A(a, b));", "A(int x, int y) {\nthis.x = x;\nthis.y = y;\n}"),
    ),
}


@pytest.mark.parametrize("name", SIGNATURES)
def test_a_new_signature_is_told_and_the_calls_that_follow_it_are_not(said, name):
    (old, old_members), (new, new_members) = SIGNATURES[name]
    [(kind, _)] = said(old, new, members=(old_members, new_members))
    assert kind == "declaration-changed"


def test_a_renamed_parameter(said):
    parameters = "int a, int b", "int count, int b"
    assert said("return a + b;", "return count + b;", parameters=parameters) == []


def test_a_rename_does_not_hide_the_change_beside_it(said):
    old, new = "int n = a;\nuse(n);\nif (n < b) f();", "int c = a;\nuse(c);\nif (c <= b) f();"
    assert said(old, new) == [("bound-changed", "`n < b` became `c <= b`.")]


def test_a_function_extracted_into_a_new_file():
    old = "class A {\nvoid f(int a) {\nopen(a, 1);\nsend(a, 2);\n}\n}\n"
    new = "class A {\nvoid f(int a) {\nPost.deliver(a);\n}\n}\n"
    post = "class Post {\nstatic void deliver(int x) {\nopen(x, 1);\nsend(x, 2);\n}\n}\n"
    assert findings({"A.java": (old, new), "Post.java": ("", post)}) == []


def test_a_type_renamed_in_another_file():
    user = "class A {{\nint f() {{\nreturn {}.count(1);\n}}\n}}\n"
    files = {
        "A.java": (user.format("Old"), user.format("Fresh")),
        "B.java": ("class Old {\nOld() {}\n}\n", "class Fresh {\nFresh() {}\n}\n"),
    }
    assert findings(files) == []


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "def f(a):\n    n: int = a", "def f(a: int) -> None:\n    n: int | None = a"),
        ("a.py", "def f(a):\n    n = a\n    use(f'{n}')", "def f(a):\n    c = a\n    use(f'{c}')"),
        ("a.py", "def f(a):\n    use(g(a))", "def f(a):\n    n = g(a)\n    use(n)"),
        (
            "a.py",
            "def f(a):\n    if a:\n        return 1\n    else:\n        return 2",
            "def f(a):\n    return 2 if not a else 1",
        ),
        (
            "a.py",
            "import os\ndef f(a):\n    return os.path.join(a)",
            "from os.path import join\ndef f(a):\n    return join(a)",
        ),
        ("a.ts", "function f(a) {\n  g(a as U)\n}", "function f(a: V): void {\n  g(a)\n}"),
        (
            "a.py",
            "def f(a):\n    return t.cast(dict[str, int], g(a))",
            "def f(a):\n    return g(a)",
        ),
        ("a.js", "function f() {\n  var n = g('a');\n}", 'function f() {\n  const n = g("a")\n}'),
        ("a.cs", "class A { void F() { t.Wait(); } }", "class A { void F() { t!.Wait(); } }"),
        ("a.c", 'void f() {\n  serverLog(LL_WARNING, "It failed");\n}', "void f() {\n}"),
        ("a.go", 'func f() {\n\tlog.Printf("a")\n\tg()\n}', "func f() {\n\tg()\n}"),
        ("a.rs", "fn f() {\n    std::mem::drop(a);\n}", "fn f() {\n    drop(a);\n}"),
        ("a.rs", 'fn f() {\n    debug!("a");\n    g();\n}', "fn f() {\n    g();\n}"),
        (
            "a.rs",
            'fn f() {\n    g().context("No such shelf")?;\n}',
            'fn f() {\n    g().context("no such shelf")?;\n}',
        ),
        ("a.go", 'const Version = "1.79.0-dev"', 'const Version = "1.80.0-dev"'),
        ("a.h", "#define SHOP_VERSION_MINOR 1", "#define SHOP_VERSION_MINOR 2"),
    ],
)
def test_in_other_languages(path, old, new):
    assert findings({path: (old + "\n", new + "\n")}) == []
