import logging
import time

import pytest

from faultcast.bot.settings.schema import parse_settings
from faultcast.bot.trackers.connect import build_finder_inputs
from faultcast.mining.fixes.reports import BugReports, Issue, MergedPull
from faultcast.mining.support.errors import FaultcastError
from tests.support.trackers import DAY, entry, stamp

PULLS = (MergedPull("#5", "c5", 6 * DAY, True, ("#1",), (), 5 * DAY),)
EXPECTED = BugReports(
    {
        f"#{n}": Issue(is_bug, n * DAY, (), n * DAY)
        for n, is_bug in enumerate([True, False, True, None], 1)
    },
    PULLS,
    "acme/shop",
)


def paths(server):
    return [request.path.rpartition("/")[2] for request in server.requests]


def test_the_action_needs_no_set_up(github, fetch, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    assert fetch("", github.environ) == EXPECTED
    assert {request.auth for request in github.requests} == {"token hunter2"}
    stored = "".join(path.read_text() for path in tmp_path.glob("cache/**/*.json"))
    assert "#1" in stored
    assert "private" not in stored
    assert "hunter2" not in stored + caplog.text


def test_outside_the_action_the_repository_must_be_named(github, fetch):
    del github.environ["GITHUB_ACTIONS"]
    assert fetch("", github.environ) is None
    assert not github.requests
    assert fetch("tracker: {github: {repository: acme/shop}}", github.environ) == EXPECTED


def test_a_named_cause_is_kept_and_its_text_is_not(github, fetch, tmp_path):
    github.lists["issues"][0]["body"] = "A private regression from 1a2b3c4."
    github.lists["pulls"][0]["body"] = "This was broken by #2."
    read = fetch("", github.environ)
    assert (read.reports["#1"].causes, read.pulls[0].causes) == (("1a2b3c4",), ("#2",))
    assert not any("private" in path.read_text() for path in tmp_path.glob("cache/**/*.json"))


def test_what_a_pull_request_names_counts_from_its_last_update(github, fetch):
    github.lists["pulls"][0] |= {"body": "Fixes #1, broken by #2.", "updated_at": stamp(20)}
    [before], [after] = (fetch("", github.environ).as_written_at(n * DAY).pulls for n in (19, 20))
    assert (before.commit, before.closes, before.causes) == ("c5", (), ())
    assert (after.closes, after.causes) == (("#1",), ("#2",))


def test_it_can_be_turned_off(github, fetch):
    assert fetch("tracker: {github: {enabled: false}}", github.environ) is None


def test_an_export_stands_in_for_it_and_lists_of_fixes_are_joined(github, tmp_path):
    (tmp_path / "keys").write_text("#9")
    (tmp_path / "fixes").write_text("!abcd")
    reports, fixes = build_finder_inputs(
        parse_settings(b"fixes: 1234"),
        tmp_path / "keys",
        tmp_path / "fixes",
        github.environ,
        tmp_path,
    )
    assert (reports, fixes.entries) == (BugReports({"#9": Issue(True)}), ("1234", "!abcd"))
    assert not github.requests


def test_only_what_is_new_is_fetched_again(github, fetch):
    fetch("", github.environ)
    github.requests.clear()
    github.lists["issues"][0] = entry(1, "enhancement", updated_at=stamp(9))
    reports = fetch("", github.environ).reports
    assert reports == {**EXPECTED.reports, "#1": Issue(False, DAY, (), 9 * DAY)}
    assert paths(github) == ["graphql", "graphql", "pulls"]
    github.requests.clear()
    fetch("", github.environ)
    assert paths(github) == ["graphql", "pulls"]


def test_each_pull_request_is_read_once(github, fetch):
    github.lists["issues"] += [entry(n, pull_request={}) for n in range(7, 27)]
    assert fetch("", github.environ) == EXPECTED
    assert paths(github) == ["graphql", "graphql", "pulls"]


def test_without_a_token_the_plain_list_serves(github, fetch):
    assert fetch("", github.environ | {"GITHUB_TOKEN": ""}) == EXPECTED


def test_a_server_without_issue_types_gives_the_plain_list(github, fetch):
    unknown = {"message": "Field 'issueType' doesn't exist on type 'Issue'"}
    github.faults = [(200, {"errors": [unknown]}, {})]
    assert fetch("", github.environ) == EXPECTED


def test_new_labels_apply_to_cached_issues(github, fetch):
    fetch("", github.environ)
    reports = fetch("tracker: {github: {labels: enhancement, types: Fault}}", github.environ)
    assert [key for key, report in reports.reports.items() if report.is_bug] == ["#2"]


def test_a_damaged_cache_changes_nothing(github, fetch, tmp_path):
    fetch("", github.environ)
    for path in tmp_path.glob("cache/**/*.json"):
        path.write_bytes(path.read_bytes()[:-9])
    assert fetch("", github.environ) == EXPECTED


def test_a_cache_that_cannot_be_written_changes_nothing(github, fetch, tmp_path):
    (tmp_path / "cache").write_text("a file")
    assert fetch("", github.environ) == EXPECTED


def test_a_deleted_issue_is_forgotten_within_a_month(github, fetch, monkeypatch):
    fetch("", github.environ)
    del github.lists["issues"][0]
    later = time.time() + 31 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    assert sorted(fetch("", github.environ).reports) == ["#2", "#3", "#4"]


def test_issues_turned_off(github, fetch):
    github.lists["issues"] = None
    for token in ("hunter2", ""):
        environ = github.environ | {"GITHUB_TOKEN": token}
        assert fetch("", environ) == BugReports({}, PULLS, "acme/shop")


def test_no_labels_leave_it_to_the_messages(github, fetch, caplog):
    github.lists = {"issues": [entry(1)], "pulls": []}
    assert fetch("", github.environ).reports == {"#1": Issue(None, DAY, (), DAY)}
    assert not caplog.text


def test_rate_limits_and_server_errors_are_waited_out(github, fetch):
    github.faults = [(502, {}, {}), (403, {"message": "Slow down"}, {"Retry-After": 7})]
    assert fetch("", github.environ) == EXPECTED
    assert github.waits == [1, 7]


@pytest.mark.parametrize(
    ("status", "body", "message"),
    [
        (503, {}, "answered 503"),
        (403, {"message": "Resource not accessible by integration"}, "`issues: read`"),
        (404, {"message": "Not Found"}, "answered 404"),
        (200, b"<html>Sign in</html>", "not a list"),
        (200, [{"number": "x"}], "not a list"),
    ],
)
def test_a_tracker_that_is_down_fails_even_with_a_cache(github, fetch, status, body, message):
    fetch("", github.environ)
    github.answer = lambda request: (status, body, {})
    with pytest.raises(FaultcastError, match=message):
        fetch("", github.environ)
