"""One statement is said to have become another only where the two are versions of each other."""

import pytest

from tests.checks.edits import findings


@pytest.mark.parametrize(
    ("old", "new"),
    [
        pytest.param(
            "if (isNaN(a)) {\na = parse(text);\nif (!isFinite(a)) {\nreturn delay();\n}\n}",
            "if (a == NONE) {\nreturn delay();\n}",
            id="conditions in one place",
        ),
        pytest.param(
            "if (!stopped) {\nretry(a);\n}",
            "if (!stopped && b > 0) {\ntimer.reset();\n}",
            id="alike conditions around other code",
        ),
        pytest.param(
            "connections.sync();\nstep();\nworkers.sync();",
            "group.stop(a).sync();\nstep();",
            id="calls that share one word",
        ),
        pytest.param(
            "return isUtc ? utc(a) : local(a);",
            "if (isUtc) {\nprepare();\n} else {\nreturn local(a);\n}\nreturn utc(a);",
            id="a statement that is split",
        ),
        pytest.param(
            "run();\nwaitForAll();\ndrop(localSet);",
            "drop(sender);\nrun();\nwaitForAll();",
            id="one function for two purposes",
        ),
    ],
)
def test_unrelated_statements_are_not_told_as_one_that_changed(said, old, new):
    texts = [text for _, text in said(old, new)]
    claims = ("became", "now also", "no longer needs")
    assert texts and not any(claim in text for text in texts for claim in claims)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("if (isNaN(a)) {\nretry(a);\n}", "if (b == NONE) {\nretry(a);\n}"),
        ("start();\nreturn one();", "start();\nreturn other(b);"),
        ("total = one();\nstop();", "total = other(b);\nflush();\nstop();"),
    ],
)
def test_the_same_body_place_or_variable_shows_that_a_statement_was_rewritten(said, old, new):
    assert any("became" in text for _, text in said(old, new))


def test_a_call_that_only_fetches_a_value_is_no_validation(said):
    assert [kind for kind, _ in said("view.setPool(requireActivity().pool());", "")] == [
        "statement-removed"
    ]


def test_a_statement_that_passes_others_which_enter_a_try_is_told(said):
    old = "active.put(a, b);\nsetUp(a);\nstart(a);"
    new = "try {\nsetUp(a);\nstart(a);\n} finally {\nend();\n}\nactive.put(a, b);"
    assert any("now runs before" in text and "active.put" in text for _, text in said(old, new))


def test_code_that_is_extracted_and_now_runs_at_another_time_is_told(said):
    helper = "void drop() {\nold.stop(1);\nloader.close();\n}"
    old = "create(a);\nswap(b);\nold.stop(1);\nloader.close();"
    in_place = said(old, "create(a);\nswap(b);\ndrop();", members=("", helper))
    earlier = said(old, "drop();\ncreate(a);\nswap(b);", members=("", helper))
    assert not in_place and any("drop()" in text for _, text in earlier)


def test_code_that_moves_into_a_caller_which_stays_is_told(said):
    helper = "void g(int a) {\nprepare(a);\n%s}"
    step = "cache.refresh(a, true);\n"
    assert said("g(a);", f"g(a);\n{step}", members=(helper % step, helper % ""))


@pytest.mark.parametrize(
    ("old", "new", "quoted"),
    [
        ("run();\nopen = false;", "try {\nrun();\n} finally {\nopen = false;\n}", "finally"),
        ("pop();", "if (a > 0) {\npop();\n} else {\ninvalidate();\n}", "invalidate()"),
        (
            'message = compile("cannot be cast");',
            'message = compile("is not compatible");',
            "compatible",
        ),
    ],
    ids=["a new finally", "the else of a new condition", "a pattern that reads like a message"],
)
def test_an_edit_beside_kept_code_is_not_passed_over(said, old, new, quoted):
    assert any(quoted in text for _, text in said(old, new))


def test_unchanged_arms_are_not_said_to_swap_when_a_double_goes():
    code = (
        "fn f() -> C {\n    C {\n        a: %s,\n        b: match y {\n            true => one(),\n"
    )
    code += "            _ => two(),\n        },\n    }\n}\n"
    gone = "match x {\n            1 => three(),\n            _ => four(),\n        }"
    fresh = "{\n            let z = five(x);\n            z\n        }"
    texts = [text for _, text in findings({"a.rs": (code % gone, code % fresh)})]
    assert texts and not any("before" in text for text in texts)


@pytest.mark.parametrize(
    ("new", "is_lost"),
    [
        ("return holds(map, KEY);", False),
        ("return map.find(KEY).isOn();", True),
        ("Entry entry = map.find(KEY);\nreturn entry.isOn();", True),
    ],
)
def test_a_guard_is_not_lost_if_the_value_that_it_guarded_goes_too(said, new, is_lost):
    old = "Entry entry = map.find(KEY);\nif (entry == null) return false;\nreturn entry.isOn();"
    assert ("guard-removed" in dict(said(old, new))) is is_lost


def test_a_guard_is_lost_with_the_variable_that_only_it_read(said):
    old = "User user = find(a);\nif (user == null) return 403;\nreturn serve(b);"
    assert "guard-removed" in dict(said(old, "return serve(b);"))


def test_stores_for_different_cases_are_not_one_that_changed(said):
    old = "try {\nload();\n} catch (Missing e) {\nvalue = given;\n}\nkeep(value);"
    new = old.replace("value = given;", "forget(a);\nreturn 0;").replace(
        "keep(", "if (isLazy()) {\nvalue = next(source);\n}\nkeep("
    )
    assert not any("`value = given` became" in text for _, text in said(old, new))
