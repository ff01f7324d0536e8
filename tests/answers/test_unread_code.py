"""Nothing is called safe that was not read, or whose meaning changed."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.mining.git.blobs import MAX_FILE_BYTES
from faultcast.models.ranker.model import LEAST_RISK, RISK_WITHOUT_CODE_CHANGE
from faultcast.syntax.languages.registry import language_of
from tests.support.repo import RepoBuilder
from tests.support.shop import ACCOUNT, SOURCE, risky, score_edit, score_last

CART = "src/main/java/shop/Cart.java"


@pytest.mark.parametrize(
    "hidden",
    [
        {CART: "// @generated\n" + risky("Cart")},
        {CART: None, "src/main/java/shop/thirdparty/Cart.java": risky("Cart")},
        {CART: None, "vendor/Cart.java": risky("Cart")},
        {CART: None, "src/test/java/shop/Cart.java": risky("Cart")},
        {CART: risky("Cart"), ".gitattributes": "*.java linguist-generated\n"},
    ],
    ids=["marked", "thirdparty", "vendor", "tests", "attributes"],
)
def test_what_was_production_code_on_the_base_is_scored(repo, hidden):
    start = repo.commit("Start", {CART: risky("Cart", 1)})
    repo.commit("Price items", {CART: risky("Cart")})
    plain = score_last(repo)
    repo.git("reset", "-q", "--hard", start)
    repo.commit("Price items", hidden)
    report = score_last(repo)
    assert report.risk > plain.risk / 2 > 0.02
    assert report.has_news


@pytest.mark.parametrize("is_new", [False, True])
@pytest.mark.parametrize(
    "content",
    [risky("Cart").ljust(MAX_FILE_BYTES + 1), risky("Cart").encode("utf-16")],
    ids=["padded", "utf-16"],
)
def test_production_code_that_cannot_be_read_trips_the_gate(repo, faultcast, content, is_new):
    repo.commit("Start", {ACCOUNT: SOURCE} | ({} if is_new else {CART: risky("Cart", 1)}))
    repo.commit("Price items", {CART: content})
    report = score_last(repo)
    assert [(it.path, it.trips_gate) for it in report.unassessed] == [(CART, True)]
    assert report.has_news
    code, out, err = faultcast("score", repo.path, "--base=HEAD~1", "--fail-above=0.99")
    assert (code, CART in err) == (1, True)
    assert "low risk" not in out.lower()


def test_other_files_are_named_and_do_not_trip_the_gate(repo):
    repo.commit("Start", {ACCOUNT: SOURCE})
    others = {
        "db/V12__drop.sql": "DROP TABLE visits;",
        "src/main/resources/application.properties": "a=1",
    }
    repo.commit("Drop visits", others | {"README.md": "Hello"})
    report = score_last(repo)
    assert [it.path for it in report.unassessed] == list(others)
    assert report.gate_problem(0) is None


@pytest.mark.parametrize(
    ("old", "new", "kind"),
    [
        (SOURCE[SOURCE.index("if (amount") : SOURCE.index("lock.lock")], "", "guard-removed"),
        ("        lock.unlock();\n", "", "lock-removed"),
        ("    @Transactional\n", "", "annotation-removed"),
        ("@PreAuthorize", "// @PreAuthorize", "annotation-removed"),
        (
            "checkFunds(amount);\n        ledger.debit(amount);",
            "ledger.debit(amount);\n        checkFunds(amount);",
            "order-changed",
        ),
    ],
    ids=["null check", "unlock", "transaction", "authorisation", "order"],
)
def test_a_deletion_or_reordering_has_a_learned_risk_and_a_check(repo, old, new, kind):
    report = score_edit(repo, old, new)
    assert report.risk > LEAST_RISK
    assert [check.kind for check in report.checks] == [kind]


def test_deleting_a_class_is_scored(repo):
    repo.commit("Start", {ACCOUNT: SOURCE, CART: risky("Cart")})
    repo.commit("Drop the cart", {CART: None})
    [file] = score_last(repo).files
    assert (file.path, file.lines_deleted) == (CART, 246)
    assert file.risk >= LEAST_RISK


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("max", "min"),
        ("java.util.Date", "java.sql.Date"),
        ("userId", "ownerId"),
        ("              owner", "            owner"),
        ("name\tamount", "nameamount"),
        ("name\tamount", "name amount"),
    ],
)
def test_a_change_of_meaning_that_looks_like_tidying_is_scored(repo, old, new):
    assert score_edit(repo, old, new).risk > LEAST_RISK


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "int max = Math.max(a, b);\n        return max",
            "int top = Math.max(a, b);\n        return top",
        ),
        ("int max", "final int max"),
        ("(Money amount) {", "(\n        Money amount)\n    { // Takes money out."),
    ],
)
def test_tidying_is_no_change(repo, old, new):
    report = score_edit(repo, old, new)
    assert (report.risk, report.checks) == (RISK_WITHOUT_CODE_CHANGE, [])


def test_a_class_that_lands_again_after_a_revert_is_as_risky_as_at_first(repo):
    repo.commit("Start", {ACCOUNT: SOURCE})
    repo.commit("Add the cart", {CART: risky("Cart")})
    first = score_last(repo).risk
    repo.git("revert", "--no-edit", "HEAD")
    repo.commit("Add the cart", {CART: risky("Cart")})
    assert 0.6 * first < score_last(repo).risk < 2.5 * first


TOKENS = list(language_of(ACCOUNT).token.finditer(SOURCE.encode()))
places = st.integers(0, len(TOKENS) - 1)


@st.composite
def token_edits(draw):
    """One token goes, doubles, is replaced, swaps places with another, or its line does."""
    text, (one, other) = SOURCE.encode(), sorted([draw(places), draw(places)])
    one, other = TOKENS[one], TOKENS[other]
    before, after = text[: one.start()], text[one.end() :]
    lines = text.splitlines(keepends=True)
    line, target = (text.count(b"\n", 0, it.start()) for it in (one, other))
    lines.insert(target, lines.pop(line))
    swapped = before + other[0] + text[one.end() : other.start()] + one[0] + text[other.end() :]
    options = [before + b" " + after, before + one[0] + b" " + one[0] + after]
    options += [before + b" " + other[0] + b" " + after, swapped, b"".join(lines)]
    # Every use of a name that is no local.
    name = draw(
        st.sampled_from([b"ledger", b"userId", b"Money", b"withdraw", b"opened", b"max", b"Date"])
    )
    return draw(st.sampled_from([*options, text.replace(name, name + b"2")]))


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    repo = RepoBuilder(tmp_path_factory.mktemp("account"))
    return repo, repo.commit("Start", {ACCOUNT: SOURCE})


@settings(max_examples=60)
@given(token_edits())
def test_no_edit_of_tokens_is_rated_as_no_change(account, edited):
    repo, start = account
    repo.git("reset", "-q", "--hard", start)
    repo.commit("Edit", {ACCOUNT: edited})
    if language_of(ACCOUNT).token.findall(edited) != [token[0] for token in TOKENS]:
        assert score_last(repo).risk > RISK_WITHOUT_CODE_CHANGE
