import base64
import re
import time

import pytest

from mining.errors import FaultcastError
from mining.fixes.reports import BugReports, Report

WEEK = 7 * 86_400
EXPECTED = BugReports(
    {f"SHOP-{n}": Report(bug, n * WEEK) for n, bug in enumerate([True, False, None, True, True], 1)}
)


def stamp(week):
    return time.strftime("%Y-%m-%dT%H:%M:%S.000+0200", time.gmtime(week * WEEK + 7200))


@pytest.fixture(params=["data center", "cloud"])
def jira(server, request):
    is_cloud = request.param == "cloud"
    server.issues = {
        n: (kind, n) for n, kind in enumerate(["Bug", "Story", "Task", "Bug", "Bug"], 1)
    }

    def answer(request):
        if request.path != (
            "/jira/rest/api/3/search/jql" if is_cloud else "/jira/rest/api/2/search"
        ):
            return 410, {}, {}
        jql = r'project = "SHOP"(?: AND updated >= (\d+))? ORDER BY key ASC'
        since = int(re.fullmatch(jql, request.query["jql"])[1] or 0) / 1000
        assert request.query["fields"] == "issuetype,created,updated"
        found = [
            {
                "key": f"SHOP-{n}",
                "fields": {
                    "issuetype": {"name": kind},
                    "created": stamp(n),
                    "updated": stamp(week),
                },
            }
            for n, (kind, week) in server.issues.items()
            if week * WEEK >= since
        ]
        start = int(request.query.get("nextPageToken" if is_cloud else "startAt", 0))
        more = {"nextPageToken": str(start + 2)} if found[start + 2 :] else {}
        paging = more if is_cloud else {"total": len(found)}
        return 200, {"issues": found[start : start + 2], **paging}, {}

    server.answer = answer
    server.settings = f"tracker:\n  jira:\n    url: {server.url}/jira/\n    project: SHOP\n"
    return server


def test_every_page_is_read(jira, fetch):
    assert fetch(jira.settings, {}) == EXPECTED


def test_only_what_is_new_is_fetched_again(jira, fetch):
    fetch(jira.settings, {})
    jira.requests.clear()
    jira.issues[2] = ("Bug", 9)
    assert fetch(jira.settings, {}).reports == {
        **EXPECTED.reports,
        "SHOP-2": Report(True, 2 * WEEK),
    }
    assert all("updated >=" in request.query["jql"] for request in jira.requests)


def test_own_types(jira, fetch):
    reports = fetch(jira.settings + "    types: [task]", {}).reports
    assert [key for key, report in reports.items() if report.is_bug] == ["SHOP-3"]


@pytest.mark.parametrize(
    ("environ", "header"),
    [
        ({}, "Bearer hunter2"),
        (
            {"JIRA_EMAIL": "a@b.example"},
            f"Basic {base64.b64encode(b'a@b.example:hunter2').decode()}",
        ),
    ],
)
def test_signing_in(jira, fetch, tmp_path, environ, header):
    fetch(jira.settings, {"JIRA_TOKEN": "hunter2\n", "JIRA_URL": jira.url, **environ})
    assert {request.auth for request in jira.requests} == {header}
    (stored,) = tmp_path.glob("cache/**/*.json")
    assert "hunter2" not in stored.read_text()


def test_a_clone_cannot_choose_where_the_token_goes(jira, fetch):
    with pytest.raises(FaultcastError, match="Set JIRA_URL"):
        fetch(jira.settings, {"JIRA_TOKEN": "hunter2"})
    assert not jira.requests


def test_the_action_trusts_its_own_settings(jira, fetch):
    assert fetch(jira.settings, {"JIRA_TOKEN": "hunter2", "GITHUB_ACTIONS": "true"}) == EXPECTED


def test_a_malformed_token_stays_out_of_the_message(jira, fetch):
    with pytest.raises(FaultcastError) as caught:
        fetch(jira.settings, {"JIRA_TOKEN": "hunter2\nx", "JIRA_URL": jira.url})
    assert "hunter2" not in str(caught.value)


def test_a_rate_limit_is_waited_out(jira, fetch):
    jira.faults = [(429, {}, {"Retry-After": 7})]
    assert fetch(jira.settings, {}) == EXPECTED
    assert jira.waits == [7]


@pytest.mark.parametrize(
    ("answer", "message"),
    [
        ((503, {}, {}), "answered 503. Try again later"),
        ((401, {}, {}), "answered 401.*JIRA_TOKEN"),
        ((302, {}, {"Location": "/login"}), "answered 302"),
        ((200, b"<html>Sign in</html>", {}), "not a list of issues"),
        ((200, {"issues": []}, {}), "no issue in SHOP.*JIRA_TOKEN"),
        ((200, {"issues": [], "total": 5}, {}), "sent 0 of 5 issues"),
    ],
)
def test_a_tracker_that_is_down_fails_even_with_a_cache(jira, fetch, answer, message):
    fetch(jira.settings, {})
    jira.answer = lambda request: answer
    with pytest.raises(FaultcastError, match=message):
        fetch(jira.settings, {})
