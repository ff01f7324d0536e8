"""An edit that is made in some copies of the code, and a fix that is undone."""

import pytest

import faultcast
from faultcast.mining.evidence import inspecting
from faultcast.models.scoring import advice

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
def last_checks(repo, monkeypatch):
    """All checks of the last commit, before the model chooses among them."""
    found = []

    def inspect(*arguments):
        found.append(inspecting.inspect(*arguments))
        return found[-1]

    def score():
        faultcast.score(repo.path, base="HEAD^", head="HEAD")
        return {check.kind: check.text for check in found[-1].checks}

    monkeypatch.setattr(advice, "inspect", inspect)
    return score


def test_a_missed_copy_is_named(repo, last_checks):
    repo.commit("Add the shelf", shelf("<", "<", "<"))
    repo.commit("Fill it up", shelf("<=", "<=", "<"))
    assert last_checks()["copy-missed"] == (
        "`count < shelf.capacity` became `count <= shelf.capacity` in 2 places,"
        " but not in the copy at line 18."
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
        f" That undoes fix `{fix[:7]}`, `Fix the overflow of a full shelf`."
    }
