"""The manual's workflows, exactly as it prints them, from Gitea's events to Gitea's comments."""

import re
from urllib.parse import urldefrag

import pytest
import requests

from faultcast.mining.synthetic.made_up import build_history
from tests.servers.team import Team
from tests.support.documented import blocks, workflow_under
from tests.support.markdown import Page
from tests.support.project import java
from tests.support.repo import RepoBuilder
from tests.support.small_shop import PRICES, SHELF, prices, python_shop, shelf

WORKFLOW = ".github/workflows/faultcast.yml"


@pytest.fixture
def start(gitea, runner_cache, repo, request):
    def start(files, repo=repo, **options):
        team = Team(gitea, repo, runner_cache, request.node.name[:60], **options)
        team.push(files, "main")
        return team

    return start


def test_a_comment_follows_the_review(start, repo, gitea):
    repo.commit("Add a shelf", {SHELF: shelf("<="), PRICES: prices()})
    repo.commit("Fix an overflow of the shelf", {SHELF: shelf("<")})
    team = start({WORKFLOW: blocks("README.md")[0]}, private=False)
    assert team.run_next().has_passed  # for the push to main

    team.open_pull({SHELF: shelf("<=")})
    assert team.run_next().has_passed
    first = team.comment()
    assert "- [ ] [`Shelf.java` line 7]" in first["body"]
    for address, anchor in map(urldefrag, Page(first["body"]).links):
        page = requests.get(address)
        assert page.ok and f'{anchor}"' in page.text, (address, anchor)
    shown = requests.get(first["html_url"]).text
    assert re.search(r'<input type="checkbox"[^>]*data-source-position', shown)

    team.api("PATCH", f"/issues/comments/{first['id']}", body=first["body"].replace("[ ]", "[x]"))
    team.push({PRICES: prices(guard=False)})
    team.run_next()
    second = team.comment()
    top, _, folds = second["body"].partition("<details")
    assert second["id"] == first["id"]
    assert "- [ ] **New:** [`pricing/prices.py`" in top and "- [x] [`Shelf.java`" in folds

    team.push({PRICES: prices()})
    team.run_next()
    assert "The last push settled 1 check." in team.comment()["body"]

    team.api("DELETE", f"/issues/comments/{first['id']}")
    head = team.push({"README.md": "A shop"})
    team.run_next()
    assert head in team.comment()["body"]


def parts(methods, result=1):
    """Eight classes, each with that many branching methods."""
    method = "int m{0}(int x) {{\nif (x > {0}) {{\nx = x * {1};\n}}\nreturn x + {2};\n}}\n"
    body = "".join(method.format(number, methods, result) for number in range(methods))
    return {f"src/Part{number}.java": f"class Part{number} {{\n{body}}}\n" for number in range(8)}


def test_the_gate_its_waiver_and_the_label(start, repo):
    repo.commit("Start", parts(2))
    for result in range(2, 7):
        for path, text in parts(2, result).items():
            repo.commit("Fix a part", {path: text})
    team = start({WORKFLOW: workflow_under("docs/setup.md", "A gate, a label and annotations")})
    for name in ("high risk", "faultcast-waived"):
        team.api("POST", "/labels", name=name, color="#ee0000")
    # An unreadable file trips the gate whatever figure the built-in model gives.
    team.open_pull(parts(80) | {"src/Big.java": java("Big") + "// padding\n" * 200_000})
    gated = team.run_next()
    assert not gated.has_passed and "Production code could not be read" in gated.log
    assert team.labels() == ["high risk"]

    team.api("POST", "/issues/1/labels", labels=["faultcast-waived"])
    waived = team.run_next()
    assert waived.has_passed and "waived by the label" in waived.log

    team.push(parts(2, 6) | {"src/Big.java": None, "README.md": "Only this is left."})
    team.run_next()
    assert team.labels() == ["faultcast-waived"]


def test_the_test_jobs_answers_reach_the_same_comment(start, repo):
    tests = workflow_under("docs/setup.md", "Ask the tests")
    repo.commit("Add a shop", python_shop())
    team = start({WORKFLOW: blocks("README.md")[0]})
    team.run_next()
    team.open_pull(python_shop("<=", fee=6))
    team.run_next()
    first = team.comment()
    team.push({".github/workflows/tests.yml": tests, WORKFLOW: None})
    assert team.run_next().has_passed
    second = team.comment()
    assert second["id"] == first["id"] and "(2 tried against the tests)" in second["body"]
    assert "The tests pass either way." in second["body"].partition("<details")[0]


def test_a_pull_request_uses_the_model_that_retraining_left(start, tmp_path):
    build_history(tmp_path / "shop")
    repo = RepoBuilder(tmp_path / "shop")
    repo.time = int(repo.git("log", "-1", "--format=%ct"))
    team = start({WORKFLOW: workflow_under("docs/gitea.md", "Retrain every week")}, repo)
    trained_until = repo.git("rev-parse", "main")
    team.api("POST", "/actions/workflows/faultcast.yml/dispatches", ref="main")
    assert team.run_next().has_passed

    team.open_pull({"src/Cart.java": java("Cart", 80)})
    team.run_next()
    assert f"trained on this repository up to [`{trained_until[:7]}`]" in team.comment()["body"]
