"""A pushed tag or a release gets the view since the release before it."""

from pathlib import Path

import pytest

from faultcast.bot.review.releases import is_release, previous_release
from faultcast.mining.git.repository import open_repository
from tests.support.github import REPOSITORY, Fault
from tests.support.project import java
from tests.support.repo import RepoBuilder


@pytest.fixture
def tagged(project, repo):
    """The tag v1.1, with later work on the default branch."""
    repo.git("tag", "v1.0")
    commit = repo.commit("Add a rate", {"src/Tax.java": java("Tax", 4)})
    repo.git("tag", "--annotate", "--message=Release", "v1.1")
    repo.commit("Add a till", {"src/Till.java": java("Till")})
    return commit


def pushed(project, tag, **more):
    commit = project.repo.git("rev-parse", f"{tag}^{{commit}}")
    payload = {"before": "0" * 40, "after": project.repo.git("rev-parse", tag), "deleted": False}
    return project.trigger("push", payload | more, commit, f"refs/tags/{tag}")


@pytest.mark.parametrize("event", ["push", "release"])
def test_the_summary_and_the_page_have_what_changed(project, act, github, tagged, event):
    released = project.trigger("release", {"action": "published"}, tagged, "refs/tags/v1.1")
    outcome = act(pushed(project, "v1.1") if event == "push" else released, fail_above="0")
    assert (outcome.status, "::" in outcome.log, github.comments) == (0, False, [])
    assert "the one file changed since `v1.0`" in outcome.summary
    assert f"{github.url}/{REPOSITORY}/blob/{tagged}/src/Tax.java" in outcome.summary
    page = Path(outcome.outputs["forecast-path"]).read_text("utf-8")
    assert f'href="{github.url}/{REPOSITORY}/commit/{tagged}"' in page
    assert "Add a rate" in page and "Till" not in page


def test_a_first_release_gets_the_whole_forecast(project, act, tagged):
    assert "Of 2 files at" in act(pushed(project, "v1.0"), checkout=None).summary


def test_other_tags_and_deleted_ones_get_nothing(project, act, repo, tagged):
    repo.git("tag", "nightly")
    for trigger in (pushed(project, "nightly"), pushed(project, "v1.1", deleted=True)):
        outcome = act(trigger, checkout=None)
        assert ("did nothing" in outcome.summary, "forecast-path" in outcome.outputs) == (
            True,
            False,
        )


def test_a_failure_holds_no_release_up(project, act, github, tagged):
    github.faults.append(Fault("GET", "/git", 502, times=99))
    outcome = act(pushed(project, "v1.1"), fail_above="0.5")
    assert (outcome.status, "::warning" in outcome.log) == (0, True)


@pytest.fixture(scope="module")
def tags(tmp_path_factory):
    repo = RepoBuilder(tmp_path_factory.mktemp("tags"))
    line = "1.2 v1.9.0 core-v7.0 v1.10.0-rc1 v1.10.0 core-v7.1.Final core-v7.2 v2.0.0-rc1 v2.0.0"
    for name in ["web-1.0-rc1", "web-1.0-rc2", "web-1.1-rc1", *line.split()]:
        repo.git("tag", name, repo.commit(name))
    repo.git("tag", "v2")
    repo.git("checkout", "-q", "v1.9.0")
    repo.git("tag", "v1.9.1", repo.commit("Backport"))
    with open_repository(repo.path) as repository:
        yield repository


@pytest.mark.parametrize(
    ("tag", "pattern", "previous"),
    [
        ("v2.0.0", None, "v1.10.0"),
        ("v2.0.0-rc1", None, "v1.10.0"),
        ("v1.10.0", None, "v1.9.1"),
        ("v1.9.1", None, "v1.9.0"),
        ("v1.9.0", None, "1.2"),
        ("v1.9.0", "v*", None),
        ("core-v7.2", None, "core-v7.1.Final"),
        ("core-v7.0", None, None),
        ("web-1.1-rc1", None, "web-1.0-rc2"),
    ],
)
def test_the_previous_release(tags, tag, pattern, previous):
    assert previous_release(tags, tag, tags.resolve(tag), pattern) == previous


def test_the_settings_say_which_tags_are_releases():
    assert [is_release(it, "core-*") for it in ("core-7", "web-7", "core-next")] == [1, 0, 0]
