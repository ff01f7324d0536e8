"""A secret is masked also where a condition chooses it."""

import pytest

from tests.checks.edits import findings

# § stands for the secret.
CHOICES = {
    "a.js": 'function f(a) {\n  const password = a ? "§" : b\n}\n',
    "b.js": 'function f(a) {\n  const password = a === "dev"\n    ? b\n    : "§"\n}\n',
    "a.py": 'def f(a):\n    password = b if a else "§"\n',
    "a.kt": 'fun f() {\n  val password = if (a) "§" else b\n}\n',
    "b.kt": 'fun f() {\n  val password = when (a) {\n    "dev" -> "§"\n    else -> b\n  }\n}\n',
    "c.kt": 'fun f() {\n  val password = if (a) {\n    go()\n    "§"\n  } else {\n    b\n  }\n}\n',
    "a.rs": 'fn f() {\n    let password = if a { "§" } else { b };\n}\n',
    "b.rs": 'fn f() {\n    let password = match a {\n        1 => "§",\n    };\n}\n',
    "A.java": 'class A { void f() {\n  password = switch (a) {\n    case 1 -> "§";\n  };\n} }\n',
    "A.cs": 'class A { void F() {\n  var password = a switch {\n    1 => "§",\n  };\n} }\n',
    "a.c": 'void f(int a) {\n  const char *password = a ? "§" : b;\n}\n',
}


@pytest.mark.parametrize(("path", "code"), CHOICES.items())
@pytest.mark.parametrize(("name", "is_secret"), [("password", True), ("greeting", False)])
def test_only_the_choice_of_a_secret_is_masked(path, code, name, is_secret):
    old, new = (code.replace("password", name).replace('"§"', it) for it in ("other", '"sesame"'))
    for versions in ((old, new), (new, old)):
        [(_, text)] = findings({path: versions})
        assert ("sesame" not in text, "***" in text) == (is_secret, is_secret)
