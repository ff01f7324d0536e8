import base64

import pytest

from faultcast.mining.fixes.reports import BugReports, Issue
from faultcast.mining.support.errors import FaultcastError
from tests.support.trackers import WEEK, play_jira

EXPECTED = BugReports(
    {
        f"SHOP-{n}": Issue(bug, n * WEEK, (), n * WEEK)
        for n, bug in enumerate([True, False, None, True, True], 1)
    }
)


def test_every_page_is_read(jira, fetch):
    assert fetch(jira.settings, {}) == EXPECTED


def test_only_what_is_new_is_fetched_again(jira, fetch):
    fetch(jira.settings, {})
    jira.requests.clear()
    jira.issues[2] = ("Bug", 9)
    assert fetch(jira.settings, {}).reports == {
        **EXPECTED.reports,
        "SHOP-2": Issue(True, 2 * WEEK, (), 9 * WEEK),
    }
    assert all("updated >=" in request.query["jql"] for request in jira.requests)


def test_a_named_cause_is_kept_and_its_text_is_not(jira, fetch, tmp_path):
    address = "https://example.com/acme/shop/pull/7"
    words = [
        {"type": "text", "text": "A private regression from "},
        {"type": "text", "text": "1a2b3c4", "marks": [{"type": "code"}]},
        {"type": "hardBreak"},
        {"type": "text", "text": "and broken by "},
        {"type": "inlineCard", "attrs": {"url": address}},
    ]
    document = {"type": "doc", "version": 1, "content": [{"type": "paragraph", "content": words}]}
    markup = f"A private regression from {{{{1a2b3c4}}}}\r\nand broken by [{address}]"
    caused = {"name": "Problem/Incident", "inward": "is caused by", "outward": "causes"}
    jira.more_fields = {
        1: {"description": document if jira.is_cloud else markup},
        2: {"issuelinks": [{"type": caused, "outwardIssue": {"key": "SHOP-4"}}]},
        4: {"issuelinks": [{"type": caused, "inwardIssue": {"key": "SHOP-2"}}]},
        5: {"summary": "Totals are broken since 2.1.0"},
    }
    causes = [report.causes for report in fetch(jira.settings, {}).reports.values()]
    assert causes == [("1a2b3c4", "#7"), (), (), ("SHOP-2",), ("@2.1.0",)]
    assert not any("private" in path.read_text() for path in tmp_path.glob("cache/**/*.json"))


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


@pytest.mark.parametrize("refusal", [(401, {}, {}), (200, {"issues": []}, {})])
def test_a_token_with_scopes_goes_through_the_gateway(server, fetch, monkeypatch, refusal):
    search = play_jira(server, is_cloud=True).answer

    def answer(request):
        if request.path == "/jira/_edge/tenant_info":
            return 200, {"cloudId": "1a2b-3c"}, {}
        if not request.path.startswith("/ex/jira/1a2b-3c/"):
            return refusal
        request.path = request.path.replace("/ex/jira/1a2b-3c", "/jira")
        return search(request)

    server.answer = answer
    monkeypatch.setattr("faultcast.bot.trackers.jira.CLOUD_GATEWAY", f"{server.url}/ex/jira")
    login = {"JIRA_TOKEN": "hunter2", "JIRA_EMAIL": "a@b.example", "JIRA_URL": server.url}
    assert fetch(server.settings, login) == EXPECTED


def test_a_refused_data_center_token_goes_nowhere_else(server, fetch, monkeypatch):
    play_jira(server, is_cloud=False).answer = lambda _: (401, {}, {})
    monkeypatch.setattr("faultcast.bot.trackers.jira.CLOUD_GATEWAY", f"{server.url}/ex/jira")
    with pytest.raises(FaultcastError, match="answered 401"):
        fetch(server.settings, {"JIRA_TOKEN": "hunter2", "JIRA_URL": server.url})
    assert all(request.path.startswith("/jira/") for request in server.requests)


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
