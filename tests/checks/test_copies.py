"""An edit that is made in some copies of the code, and a fix that is undone."""

import pytest

import faultcast

METHOD = """    int {name}(int count) {{
        prepareTheShelf(count);
        if (count {sign} shelf.capacity) {{
            shelf.restockFromStore(count);
        }}
        return count;
    }}
"""
PATH = "src/main/java/Shelf.java"


def shelf(*signs):
    methods = (METHOD.format(name=f"take{at}", sign=sign) for at, sign in enumerate(signs))
    return {PATH: f"class Shelf {{\n{''.join(methods)}}}\n"}


@pytest.fixture
def last_checks(repo):
    def score():
        report = faultcast.score(repo.path, base="HEAD^", head="HEAD")
        return {check.kind: check.text for check in (*report.checks, *report.other_checks)}

    return score


def test_a_missed_copy_is_named(repo, last_checks):
    repo.commit("Add the shelf", shelf("<", "<", "<"))
    repo.commit("Fill it up", shelf("<=", "<=", "<"))
    assert last_checks()["copy-missed"] == (
        "`if (count < shelf.capacity) {` became `if (count <= shelf.capacity) {` in 2 places,"
        " but not in the copy at line 18 (in `take2`)."
    )


def test_no_copy_is_missed_when_all_change(repo, last_checks):
    repo.commit("Add the shelf", shelf("<", "<"))
    repo.commit("Fill it up", shelf("<=", "<="))
    assert list(last_checks()) == ["bound-changed"]


def test_an_undone_fix_is_cited(repo, last_checks):
    repo.commit("Add the shelf", shelf("<="))
    fix = repo.commit("Fix the overflow of a full shelf", shelf("<"))
    repo.commit("Fill it up", shelf("<="))
    assert last_checks() == {
        "fix-undone": "`count < shelf.capacity` became `count <= shelf.capacity`."
        " The two differ only when `count` equals `shelf.capacity`."
        f" That undoes commit `{fix[:7]}`, `Fix the overflow of a full shelf`."
    }
