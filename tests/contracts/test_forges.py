"""What every forge must do, seen from its stand-in. A driver plays the team that uses it."""

# ruff: noqa: F811
import pytest

from faultcast.bot.forges.github.main import run as run_on_github
from faultcast.bot.forges.gitlab.main import run as run_on_gitlab
from tests.support.github import Fault
from tests.support.github_fixtures import github, waits  # noqa: F401
from tests.support.gitlab_project import GitLabProject, gitlab  # noqa: F401
from tests.support.markdown import Page
from tests.support.project import Project, java
from tests.support.small_shop import PRICES, SHELF, prices, shelf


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

    def tick_all(self):
        for comment in self.server.comments:
            comment["body"] = comment["body"].replace("- [ ]", "- [x]")

    def chat(self, body):
        self.server.add_comment(1, body, "ann")

    def waive(self):
        self.server.pulls[1]["labels"].append({"name": "faultcast-waived"})

    def lose_the_next_reply(self):
        self.server.faults.append(Fault("POST", "comments", 502, after=True))

    def refuse_the_next_edit(self):
        self.server.faults.append(Fault("PATCH", "{comment_id}", 502))


class OnGitLab:
    def __init__(self, repo, gitlab, folder):
        self.project, self.server = GitLabProject(repo, gitlab, folder), gitlab

    def open(self, files):
        return self.project.open(files)

    def push(self, files):
        return self.project.push(1, files)

    def run(self, event, fail_above=""):
        return run_on_gitlab(self.project.job(event) | {"FAULTCAST_FAIL_ABOVE": fail_above})

    def comments(self):
        return [note["body"] for note in self.server.notes]

    def tick_all(self):
        for comment in self.server.notes:
            comment["body"] = comment["body"].replace("- [ ]", "- [x]")

    def chat(self, body):
        self.server.add_note(1, body, "ann")

    def waive(self):
        self.server.merge_requests[1]["labels"].append("faultcast-waived")

    def lose_the_next_reply(self):
        self.server.faults.append(Fault("POST", "notes", 502, after=True))

    def refuse_the_next_edit(self):
        self.server.faults.append(Fault("PUT", ":note", 502))


@pytest.fixture
def on_github(repo, github, tmp_path):
    return OnGitHub(repo, github, tmp_path)


@pytest.fixture
def on_gitlab(repo, gitlab, tmp_path):
    return OnGitLab(repo, gitlab, tmp_path)


@pytest.fixture(params=["on_github", "on_gitlab"])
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


def test_the_comment_is_found_in_a_busy_thread_with_a_copy_of_it_after_a_502(forge):
    opened = forge.open({"src/Cart.java": java("Cart", 3)})
    for body in ["<!-- faultcast run=999 -->\nCopied", *["LGTM"] * 120]:
        forge.chat(body)
    forge.run(opened)
    for body in [forge.comments()[121], *["LGTM"] * 120]:
        forge.chat(body)
    before = forge.comments()
    forge.refuse_the_next_edit()
    forge.run(forge.push({"src/Tax.java": java("Tax", 9)}))
    pairs = enumerate(zip(before, forge.comments(), strict=True))
    assert [place for place, (old, new) in pairs if old != new] == [121]


def test_an_overtaken_run_leaves_the_comment_alone(forge):
    slow = forge.open({"src/Cart.java": java("Cart", 3)})
    forge.run(forge.push({"src/Tax.java": java("Tax", 9)}))
    newer = forge.comments()
    assert (forge.run(slow), forge.comments()) == (0, newer)


def test_a_change_with_no_code_gets_no_comment(forge):
    assert (forge.run(forge.open({"README.md": "Shop"})), forge.comments()) == (0, [])


def test_the_gate_trips_until_it_is_waived(forge):
    event = forge.open({"src/Cart.java": java("Cart", 3)})
    assert (forge.run(event, "1"), forge.run(event, "0")) == (0, 1)
    forge.waive()
    assert forge.run(event, "0") == 0


def test_the_change_cannot_bring_its_own_settings(forge):
    files = {"src/Cart.java": java("Cart", 3), ".github/faultcast.yml": "exclude: Cart.java"}
    assert forge.run(forge.open(files), "0") == 1


def test_a_check_links_to_its_line_and_to_the_fix_that_it_undoes(forge, repo):
    repo.commit("Add a shelf", {SHELF: shelf("<=")})
    fix = repo.commit("Fix an overflow of the shelf", {SHELF: shelf("<")})
    forge.run(forge.open({SHELF: shelf("<=")}))
    page = Page(*forge.comments())
    assert page.code[:4] == ["Shelf.java", "take", "count < limit", "count <= limit"]
    assert page.links[0].endswith(("R7-R7", "#L7-7")) and page.links[1].endswith(f"/commit/{fix}")


def test_a_tick_lasts_through_a_push_and_a_muted_check_is_only_counted(forge, repo):
    repo.commit("Add a shelf", {SHELF: shelf("<"), PRICES: prices()})
    repo.commit("Set up", {".faultcast.yml": "mute: {guard-removed: pricing}"})
    forge.run(forge.open({SHELF: shelf("<=")}))
    forge.tick_all()
    moved = shelf("<=").replace("package shop;", "package shop;\n\n// A shelf.")
    assert forge.run(forge.push({SHELF: moved, PRICES: prices(guard=False)}), "0") == 1
    [comment] = forge.comments()
    assert ", 1 ticked, 1 muted" in comment and "- [ ]" not in comment


def test_unreadable_code_gets_a_comment_and_trips_the_gate_until_it_is_waived(forge):
    event = forge.open({"src/Cart.java": java("Cart") + "// padding\n" * 200_000})
    assert (forge.run(event), forge.run(event, "1")) == (0, 1)
    assert "**Not assessed:** `Cart.java` (over 1 MiB)" in forge.comments()[0]
    forge.waive()
    assert forge.run(event, "1") == 0


def test_code_in_another_language_is_named_and_passes_the_gate(forge):
    assert forge.run(forge.open({"lib/cart.rb": "puts 1\n"}), "0.5") == 0
    [comment] = forge.comments()
    assert "nothing assessed" in comment and "cart.rb" in comment and "low" not in comment
