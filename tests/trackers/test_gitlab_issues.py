# ruff: noqa: F811
import time

import pytest

from faultcast.mining.fixes.reports import BugReports, Issue, MergedPull
from faultcast.mining.support.errors import FaultcastError
from tests.support.github import Fault
from tests.support.gitlab import PROJECT
from tests.support.gitlab_project import entry, gitlab, tracker_variables  # noqa: F401
from tests.support.trackers import DAY, stamp

ISSUES = {f"#{n}": Issue(bug, n * DAY, (), n * DAY) for n, bug in enumerate([True, False, None], 1)}
PULLS = (MergedPull("!1", "merge", 6 * DAY, None, ("#1",), (), DAY),)
EXPECTED = BugReports(ISSUES, PULLS, PROJECT)


@pytest.fixture
def environ(gitlab, monkeypatch):
    monkeypatch.setattr(time, "sleep", lambda _: None)
    gitlab.issues = [entry(1, "type::bug"), entry(2, "feature"), entry(3)]
    merged = {"merged_at": stamp(6), "merge_commit_sha": "merge", "sha": "head"}
    gitlab.merge_requests = {
        1: entry(1, state="merged", description="Closes #1, as #2", **merged),
        2: entry(2, "bug", state="closed", description="Closes #3"),
    }
    return tracker_variables(gitlab)


def test_a_pipeline_needs_no_set_up(environ, fetch, tmp_path):
    assert fetch("", environ) == EXPECTED
    stored = "".join(path.read_text() for path in tmp_path.glob("cache/**/*.json"))
    assert ("#1" in stored, "Private" in stored, "glpat" in stored) == (True, False, False)


def test_it_is_read_only_with_a_token_or_when_named(environ, fetch):
    assert fetch("", environ | {"GITLAB_TOKEN": ""}) is None
    assert fetch("tracker: {gitlab: {enabled: false}}", environ) is None
    del environ["CI_PROJECT_PATH"]
    assert fetch("", environ) is None
    assert fetch(f"tracker: {{gitlab: {{project: {PROJECT}}}}}", environ) == EXPECTED


def test_every_page_is_read_and_then_only_what_is_new(environ, fetch, gitlab):
    gitlab.issues += map(entry, range(4, 251))
    assert len(fetch("", environ).reports) == 250
    gitlab.asked.clear()
    gitlab.issues[2] = entry(3, "S1", updated_at=stamp(300))
    reports = fetch("tracker: {gitlab: {labels: s1}}", environ).reports
    assert [key for key, issue in reports.items() if issue.is_bug] == ["#3"]
    assert gitlab.asked.count(("GET", "/projects/:id/issues")) == 1


@pytest.mark.parametrize(
    ("title", "description", "closes"),
    [
        ("Totals (#4)", None, ["#4"]),
        ("Totals", "Fixing #4, #5 and issue #6. See #7.", ["#4", "#5", "#6"]),
        ("Totals", f"Closes other/shop#4, {PROJECT}#5, shop#6", ["#5", "#6"]),
        ("Totals", f"Implements https://git.example/{PROJECT}/-/work_items/4", ["#4"]),
        (
            "Totals",
            f"Closes https://git.example/x/y/-/issues/4 https://a/{PROJECT}/-/issues/5",
            ["#5"],
        ),
        ("Follow !4", "Closes !5", []),
    ],
)
def test_the_issues_that_a_merge_request_closes(environ, fetch, gitlab, title, description, closes):
    gitlab.merge_requests[1] |= {"title": title, "description": description}
    assert list(fetch("", environ).pulls[0].closes) == closes


@pytest.mark.parametrize(("squash", "commit"), [("squash", "squash"), (None, "head")])
def test_a_fast_forward_has_no_merge_commit(environ, fetch, gitlab, squash, commit):
    gitlab.merge_requests[1] |= {"merge_commit_sha": None, "squash_commit_sha": squash}
    assert fetch("", environ).pulls[0].commit == commit


def test_issues_turned_off(environ, fetch, gitlab):
    gitlab.project["issues_enabled"] = False
    assert fetch("", environ) == BugReports({}, PULLS, PROJECT)


def test_a_server_error_is_waited_out(environ, fetch, gitlab):
    gitlab.faults.append(Fault("GET", "/issues", 502, times=2))
    assert fetch("", environ) == EXPECTED


@pytest.mark.parametrize(("status", "cause"), [(403, "answered 403"), (200, "no usable answer")])
def test_a_tracker_that_is_down_fails_even_with_a_cache(environ, fetch, gitlab, status, cause):
    fetch("", environ)
    gitlab.faults.append(Fault("GET", "/issues", status))
    with pytest.raises(FaultcastError, match=f"{cause}.*GITLAB_TOKEN"):
        fetch("", environ)
