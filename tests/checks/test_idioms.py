"""Findings in the idioms of languages other than Java."""

import pytest

from tests.checks.edits import findings


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (
            "a.go",
            "func f() error {\nerr := save()\nif err != nil {\nreturn err\n}\nreturn nil\n}",
            "func f() error {\n\terr := save()\n\treturn nil\n}",
            (
                "exception-swallowed",
                "A failure of `err := save()` is now ignored: `if err != nil` is gone.",
            ),
        ),
        (
            "a.go",
            "func f() {\n\tmu.Lock()\n\tdefer mu.Unlock()\n\twork()\n}",
            "func f() {\n\tmu.Lock()\n\twork()\n}",
            ("lock-removed", "`defer mu.Unlock()` is gone, and `mu.Lock()` stays."),
        ),
        (
            "a.cs",
            "class A { int Size => items.Count; }",
            "class A { int Size => items.Count - 1; }",
            ("return-changed", "`items.Count` became `items.Count - 1`."),
        ),
        (
            "a.ts",
            "export const isFull = (n: number) => n > limit",
            "export const isFull = (n: number) => n >= limit",
            (
                "bound-changed",
                "`n > limit` became `n >= limit`. The two differ only when `n` equals `limit`.",
            ),
        ),
        (
            "a.py",
            "def f(a, retries=3):\n    work(a)",
            "def f(a, retries=0):\n    work(a)",
            ("default-changed", "`def f(a, retries=3)` became `def f(a, retries=0)`."),
        ),
        (
            "a.py",
            "def f(a):\n    if a:\n        one()\n        two(a)",
            "def f(a):\n    if a:\n        one()\n    two(a)",
            ("order-changed", "`two(a)` is no longer inside `if a`."),
        ),
        (
            "a.py",
            "if sys.platform == 'linux':\n    setup()",
            "if sys.platform != 'linux':\n    setup()",
            ("condition-changed", "`sys.platform == 'linux'` became `sys.platform != 'linux'`."),
        ),
        (
            "a.rs",
            "fn f(a: u32) -> u32 {\n    a + 1\n}",
            "fn f(a: u32) -> u32 {\n    a * 2\n}",
            ("return-changed", "`a + 1` became `a * 2`."),
        ),
        (
            "a.kt",
            "fun f() {\ntry {\nwork()\n} catch (e: Low) {\nundo()\n}\n}",
            "fun f() {\ntry {\nwork()\n} catch (e: High) {\nundo()\n}\n}",
            ("condition-changed", "`catch (e: Low)` became `catch (e: High)`."),
        ),
        (
            "a.c",
            "void f(int a) {\n  FOR_EACH(int, it, all) use(it);\n  if (a < 1) work();\n}",
            "void f(int a) {\n  FOR_EACH(int, it, all) use(it);\n  if (a < 2) work();\n}",
            ("bound-changed", "`a < 1` became `a < 2`."),
        ),
    ],
)
def test_idioms_of_other_languages(path, old, new, expected):
    assert findings({path: (old + "\n", new + "\n")}) == [expected]
