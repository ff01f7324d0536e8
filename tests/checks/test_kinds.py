"""Each kind of finding, with its sentence."""

import pytest

# Each case is the old body, the new body and the sentence.
KINDS = {
    "guard-removed": [
        (
            "if (a < 0) {\nreturn 0;\n}\nwork(a);",
            "work(a);",
            "The guard `if (a < 0)` is gone, with its `return 0`.",
        ),
        (
            "if (shelf != null) {\nshelf.take(a);\n}",
            "shelf.take(a);",
            "`shelf.take(a)` is no longer guarded by `if (shelf != null)`.",
        ),
        (
            "if (a < 0) {\nundo(a);\nreturn 0;\n}\nwork(a);",
            "if (a < 0) {\nundo(a);\n}\nwork(a);",
            "`if (a < 0)` no longer ends with `return 0`.",
        ),
        (
            "switch (a) {\ncase 1:\none();\nbreak;\ncase 2:\ntwo();\n}",
            "switch (a) {\ncase 1:\none();\ncase 2:\ntwo();\n}",
            "`case 1` now falls through to the next case.",
        ),
    ],
    "validation-removed": [
        ("checkIndex(a, b);\nwork(a);", "work(a);", "`checkIndex(a, b)` is gone."),
        (
            "this.name = requireNonNull(given);",
            "this.name = given;",
            "`this.name = given` no longer goes through `requireNonNull(given)`.",
        ),
    ],
    "lock-removed": [
        (
            "lock.lock();\nwork(a);\nlock.unlock();",
            "lock.lock();\nwork(a);",
            "`lock.unlock()` is gone, and `lock.lock()` stays.",
        ),
        (
            "synchronized (this) {\nwork(a);\n}",
            "work(a);",
            "`work(a)` is no longer inside `synchronized (this)`.",
        ),
    ],
    "cleanup-removed": [
        (
            "try (in) {\nwork(in);\n} catch (Low e) {}",
            "try {\nwork(in);\n} catch (Low e) {}",
            "`try (in)` no longer closes its resources.",
        ),
        ("work(in);\nin.close();", "work(in);", "`in.close()` is gone."),
        ("try {\nwork(in);\n} finally {\nin.close();\n}", "work(in);", "`in.close()` is gone."),
    ],
    "branch-removed": [
        (
            'if (url.startsWith("http:/"))\nurl = url.substring(6);\nopen(url);',
            "open(url);",
            '`if (url.startsWith("http:/"))` is gone, with its `url = url.substring(6)`.',
        ),
        (
            "if (a > b) {\none();\n} else {\ntwo();\n}",
            "if (a > b) {\none();\n}",
            "The `else` of `if (a > b)` is gone, with its `two()`.",
        ),
    ],
    "statement-removed": [("work(a);\ncount++;", "work(a);", "`count++` is gone.")],
    "condition-changed": [
        ("if (a == b) work(a);", "if (a != b) work(a);", "`a == b` became `a != b`."),
        (
            "if (one && two) work(a);",
            "if (one || two) work(a);",
            "`one && two` became `one || two`.",
        ),
        ("if (one) work(a);", "if (one && a > 0) work(a);", "`if (one)` now also needs `a > 0`."),
        ("if (one && a > 0) work(a);", "if (one) work(a);", "`if (one)` no longer needs `a > 0`."),
        ("return one;", "return one || two;", "`return one` now also covers `two`."),
        ("while (one || two) f();", "while (two) f();", "`while (two)` no longer covers `one`."),
        (
            "if (s != null && s.isOpen()) work(a);",
            "if (s.isOpen() && s != null) work(a);",
            "`s != null && s.isOpen()` became `s.isOpen() && s != null`.",
        ),
        (
            "if (one && two || three) work(a);",
            "if (one && (two || three)) work(a);",
            "`one && two || three` became `one && (two || three)`.",
        ),
    ],
    "bound-changed": [
        (
            "if (a < b) work(a);",
            "if (a <= b) work(a);",
            "`a < b` became `a <= b`. The two differ only when `a` equals `b`.",
        ),
        ("if (a < b) work(a);", "if (a < most) work(a);", "`a < b` became `a < most`."),
        (
            "for (int i = 0; i < b; i++) work(i);",
            "for (int i = 1; i < b; i++) work(i);",
            "`for (int i = 0; i < b; i++)` became `for (int i = 1; i < b; i++)`.",
        ),
        (
            "int left = a;\nwhile (more()) {\nif (read() >= left) break;\n}",
            "int left = b;\nwhile (more()) {\nif (read() >= left) break;\n}",
            "`int left = a` became `int left = b`, and that is the limit in `if (read() >= left)`.",
        ),
    ],
    "constant-changed": [("wait(100);", "wait(10);", "`wait(100)` became `wait(10)`.")],
    "argument-changed": [
        ("copy(a, b);", "copy(b, a);", "`copy(a, b)` became `copy(b, a)`."),
        ("read(a);", "read(a, 0, b);", "`read(a)` became `read(a, 0, b)`."),
    ],
    "return-changed": [
        ("return a + b;", "return a - b;", "`return a + b` became `return a - b`."),
        (
            "if (a < 0) throw new Oops();\nwork(a);",
            "if (a < 0) return 0;\nwork(a);",
            "`throw new Oops()` became `return 0`.",
        ),
    ],
    "value-changed": [
        ("total += a;", "total -= a;", "`total += a` became `total -= a`."),
        (
            "total = (a + b) * 2;",
            "total = a + b * 2;",
            "`total = (a + b) * 2` became `total = a + b * 2`.",
        ),
        ("long n = a;\nuse(n);", "int n = a;\nuse(n);", "`n` narrows from `long` to `int`."),
        (
            "int max = Math.max(a, b);\nuse(max);",
            "int min = Math.min(a, b);\nuse(min);",
            "`int max = Math.max(a, b)` became `int min = Math.min(a, b)`.",
        ),
        (
            "at = new java.util.Date(a);",
            "at = new java.sql.Date(a);",
            "`at = new java.util.Date(a)` became `at = new java.sql.Date(a)`.",
        ),
    ],
    "call-changed": [
        ("queue.add(a);", "queue.offer(a);", "`queue.add(a)` became `queue.offer(a)`."),
        ("rule.apply(a);", "apply(a);", "`rule.apply(a)` became `apply(a)`."),
        ("throw new Low();", "throw new High();", "`throw new Low()` became `throw new High()`."),
    ],
    "exit-added": [
        (
            "work(a);",
            "if (a == 0) return 0;\nwork(a);",
            "The new `if (a == 0)` leaves with `return 0`, before `work(a)`.",
        ),
        (
            "for (Node n : all) {\nvisit(n);\n}",
            "for (Node n : all) {\nif (n.isText()) return 1;\nvisit(n);\n}",
            "The new `if (n.isText())` ends the loop `for (Node n : all)` early, with `return 1`.",
        ),
        (
            "if (a == 0) {\nundo();\n}\nwork(a);",
            "if (a == 0) {\nundo();\nreturn 0;\n}\nwork(a);",
            "`if (a == 0)` now leaves with `return 0`, before `work(a)`.",
        ),
        (
            "switch (a) {\ncase 1:\none();\ncase 2:\ntwo();\n}",
            "switch (a) {\ncase 1:\none();\nbreak;\ncase 2:\ntwo();\n}",
            "`case 1` no longer falls through to the next case.",
        ),
    ],
    "condition-added": [
        ("work(a);", "if (a > 0) {\nwork(a);\n}", "`work(a)` now runs only under `if (a > 0)`."),
        (
            "if (one) {\nfirst();\n}\nsecond(a);",
            "if (one) {\nfirst();\n} else {\nsecond(a);\n}",
            "`second(a)` now runs only if `if (one)` does not hold.",
        ),
    ],
    "branch-added": [
        (
            "work(a);",
            "if (a > b) {\nint c = a - b;\nrefund(c);\n}\nwork(a);",
            "The new `if (a > b)` leads to `refund(c)`.",
        ),
    ],
    "statement-added": [("work(a);", "work(a);\ncache.clear();", "`cache.clear()` is new.")],
    "exception-swallowed": [
        (
            "work(a);",
            'try {\nwork(a);\n} catch (Exception e) {\nlog.warn("Failed", e);\n}',
            "The new `catch (Exception e)` does not pass the error on.",
        ),
        (
            "try {\nwork(a);\n} catch (Oops e) {\nundo();\nthrow e;\n}",
            "try {\nwork(a);\n} catch (Oops e) {\nundo();\n}",
            "`catch (Oops e)` no longer passes the error on: `throw e` is gone.",
        ),
        (
            "try {\nwork(a);\n} catch (Oops e) {\nthrow e;\n}",
            "try {\nwork(a);\n} catch (Oops e) {\nreturn 0;\n}",
            "`catch (Oops e)` no longer passes the error on: it ends with `return 0`.",
        ),
    ],
    "order-changed": [
        (
            "if (funds < a) throw new Poor();\ndebit(a);",
            "debit(a);\nif (funds < a) throw new Poor();",
            "`debit(a)` now runs before `if (funds < a)`.",
        ),
        (
            "synchronized (this) {\nwork(a);\npublish(b);\n}",
            "synchronized (this) {\nwork(a);\n}\npublish(b);",
            "`publish(b)` is no longer inside `synchronized (this)`.",
        ),
        (
            "reset(b);\nwhile (more()) {\nwork(a);\n}",
            "while (more()) {\nreset(b);\nwork(a);\n}",
            "`reset(b)` is now inside `while (more())`.",
        ),
    ],
}


@pytest.mark.parametrize(
    ("kind", "old", "new", "text"), [(kind, *it) for kind, cases in KINDS.items() for it in cases]
)
def test_a_change_is_told_in_one_sentence(said, kind, old, new, text):
    assert said(old, new) == [(kind, text)]


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        (
            "@Transactional\nvoid g() {}",
            "void g() {}",
            ("annotation-removed", "`@Transactional` is gone."),
        ),
        (
            "synchronized void g() {}",
            "void g() {}",
            ("lock-removed", "`void g()` is no longer `synchronized`."),
        ),
        (
            "volatile int n = 0;",
            "int n = 0;",
            ("lock-removed", "`int n = 0` is no longer `volatile`."),
        ),
        (
            '@JsonProperty("userId")\nint userId;',
            '@JsonProperty("id")\nint userId;',
            ("constant-changed", '`@JsonProperty("userId")` became `@JsonProperty("id")`.'),
        ),
    ],
)
def test_members_other_than_bodies(said, old, new, expected):
    assert said("", "", members=(old, new)) == [expected]


def test_a_guard_that_an_extraction_loses_is_told(said):
    old = "if (s == null) return 0;\nopen(s);\nsend(s, a);"
    helper = "void deliver(Socket to, int n) {\nopen(to);\nsend(to, n);\n}"
    assert said(old, "deliver(s, a);", members=("", helper)) == [
        ("guard-removed", "The guard `if (s == null)` is gone, with its `return 0`.")
    ]


def test_a_constant_with_another_value_is_told(said):
    found = said("wait(100);", "wait(PAUSE);", members=("", "static final int PAUSE = 10;"))
    assert found == [
        ("constant-changed", "`wait(100)` became `wait(PAUSE)`."),
        ("declaration-changed", "`static final int PAUSE = 10` is new."),
    ]


def test_an_old_argument_that_changes_with_a_signature_is_told(said):
    members = "void g(int x) {}", "void g(int x, int y) {}"
    assert said("g(a);", "g(b, 0);", members=members) == [
        ("argument-changed", "`g(a)` became `g(b, 0)`."),
        ("declaration-changed", "`void g(int x)` became `void g(int x, int y)`."),
    ]


def test_a_statement_that_another_branch_repeats_is_not_called_conditional(said):
    old = "if (one) {\nfirst();\n} else {\nsend(a);\n}"
    new = "if (one) {\nfirst();\n} else if (two) {\nskip();\nsend(a);\n} else {\nsend(a);\n}"
    text = "The new `if (two)` leads to `skip()`, among other things."
    assert said(old, new) == [("branch-added", text)]


def test_a_test_that_moves_to_a_new_guard_is_not_called_lost(said):
    old = "first(a);\nif (one && s.isOpen()) {\nsecond(a);\n}"
    new = "if (!s.isOpen()) return 0;\nfirst(a);\nif (one) {\nsecond(a);\n}"
    assert said(old, new) == [
        ("exit-added", "The new `if (!s.isOpen())` leaves with `return 0`, before `first(a)`.")
    ]


def test_what_takes_the_place_of_lost_code_is_named(said):
    [(_, text)] = said("for (Item one : all) {\nout.add(one);\n}", "copyInto(out);")
    assert text.endswith("is gone, with its `out.add(one)`. `copyInto(out)` is added or rewritten.")
    old, new = "check(a);\nif (one) {\nwork(b);\n}", "if (one) {\ncheck(next.shelf);\nwork(b);\n}"
    assert "is gone" not in str(said(old, new))


def test_a_guard_that_becomes_a_checking_call_is_neither_lost_nor_new(said):
    old = 'if (a < 0) {\nthrow new Low("Negative");\n}\nwork(a);'
    assert said(old, 'Low.requireNonNegative(a, "Negative");\nwork(a);') == [
        (
            "code-changed",
            "`if (a < 0)` is removed or rewritten here. "
            '`Low.requireNonNegative(a, "Negative")` is added or rewritten.',
        )
    ]


def test_a_cap_that_becomes_a_call_of_min_is_not_called_gone(said):
    old = "int n = a * 2;\nif (n > LIMIT) {\nn = LIMIT;\n}\nwork(n);"
    assert said(old, "int n = Math.min(a * 2, LIMIT);\nwork(n);") == [
        (
            "value-changed",
            "`int n = a * 2` became `int n = Math.min(a * 2, LIMIT)`, "
            "and `if (n > LIMIT)` is removed or rewritten here.",
        )
    ]
