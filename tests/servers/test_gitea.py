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
from tests.support.small_shop import PRICES, SHELF, prices, shelf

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


def test_the_gate_its_waiver_and_the_label(start, repo):
    repo.commit("Start", {"src/Cart.java": java("Cart")})
    team = start({WORKFLOW: workflow_under("docs/setup.md", "A gate, a label and annotations")})
    for name in ("high risk", "faultcast-waived"):
        team.api("POST", "/labels", name=name, color="#ee0000")
    branching = "if (x > 1) { x = x * 2; } for (int i = 0; i < x; i++) { x--; }\n    return x"
    large = {
        f"src/Part{n}.java": java(f"Part{n}", 80).replace("return x", branching) for n in range(40)
    }
    team.open_pull(large)
    gated = team.run_next()
    assert not gated.has_passed and "is above the limit of 0.5" in gated.log
    assert team.labels() == ["high risk"]

    team.api("POST", "/issues/1/labels", labels=["faultcast-waived"])
    waived = team.run_next()
    assert waived.has_passed and "waived by the label" in waived.log

    team.push(dict.fromkeys(large) | {"src/Cart.java": java("Cart") + "// A note.\n"})
    team.run_next()
    assert team.labels() == ["faultcast-waived"]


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
