"""What every forge must do, seen from its stand-in. A driver plays the team that uses it."""

# ruff: noqa: F811
import pytest

from faultcast.bot.forges.github.main import run as run_on_github
from tests.support.github import Fault
from tests.support.github_fixtures import github, waits  # noqa: F401
from tests.support.project import Project, java


class OnGitHub:
    def __init__(self, repo, github, folder):
        self.project, self.server = Project(repo, github, folder), github

    def open(self, files):
        return self.project.open_pull(files)

    def push(self, files):
        return self.project.push(1, files)

    def run(self, event, fail_above=""):
        return run_on_github(self.project.environment(event) | {"INPUT_FAIL_ABOVE": fail_above})

    def comments(self):
        return [comment["body"] for comment in self.server.comments]

    def waive(self):
        self.server.pulls[1]["labels"].append({"name": "faultcast-waived"})

    def lose_the_next_reply(self):
        self.server.faults.append(Fault("POST", "comments", 502, after=True))


@pytest.fixture
def on_github(repo, github, tmp_path):
    return OnGitHub(repo, github, tmp_path)


@pytest.fixture(params=["on_github"])
def forge(request, repo):
    repo.commit("Start", {"src/Cart.java": java("Cart")})
    return request.getfixturevalue(request.param)


def test_one_comment_is_kept_up_to_date(forge):
    assert forge.run(forge.open({"src/Cart.java": java("Cart", 3)})) == 0
    [first] = forge.comments()
    assert forge.run(forge.push({"src/Tax.java": java("Tax", 9)})) == 0
    [second] = forge.comments()
    assert "Faultcast" in first != second


def test_a_lost_reply_makes_no_second_comment(forge):
    forge.lose_the_next_reply()
    forge.run(forge.open({"src/Cart.java": java("Cart", 3)}))
    assert len(forge.comments()) == 1


def test_a_change_with_no_code_gets_no_comment(forge):
    assert (forge.run(forge.open({"README.md": "Shop"})), forge.comments()) == (0, [])


def test_the_gate_trips_until_it_is_waived(forge):
    event = forge.open({"src/Cart.java": java("Cart", 3)})
    assert (forge.run(event, "0.99"), forge.run(event, "0.001")) == (0, 1)
    forge.waive()
    assert forge.run(event, "0.001") == 0


def test_the_change_cannot_bring_its_own_settings(forge):
    files = {"src/Cart.java": java("Cart", 3), ".github/faultcast.yml": "exclude: Cart.java"}
    assert forge.run(forge.open(files), "0.001") == 1
