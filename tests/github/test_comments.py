import time

import pytest
import requests
from github import GithubException

from faultcast.bot.clients.github import connect, describe, is_forbidden
from faultcast.bot.forges.github.api.comments import own_login, post_comment
from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.review.one_comment import Draft
from faultcast.bot.review.progress import ReviewComment
from tests.support import reports
from tests.support.github import BOT, REPOSITORY, TOKEN, Fault

SECONDARY = "You have exceeded a secondary rate limit."


class Words(ReviewComment):
    def text_after(self, _):
        return self.notes[0]


def post(api, text="hello", run_id=5, current=True, **fields):
    draft = Draft(Words(reports.report(**fields), None, [text]), run_id)
    return post_comment(api, 1, own_login(api, BOT), draft, lambda: current)


def body(text, run_id=5):
    return f"<!-- faultcast run={run_id} -->\n{text}"


def test_the_second_run_edits_the_first_comment(api, github):
    first, second = post(api, "one"), post(api, "two", run_id=6)
    assert first.id == second.id
    assert github.bodies() == [body("two", 6)]


def test_our_comment_is_found_among_300(api, github):
    for number in range(300):
        github.add_comment(1, *((body("old"), BOT) if number == 290 else ("LGTM", "ann")))
    post(api)
    assert (len(github.comments), github.bodies()) == (300, [body("hello")])
    assert github.count("GET", "/comments") == 3


def test_a_copied_marker_and_other_workflows_comments_are_left_alone(api, github):
    others = [(body("copied", 99), "ann"), (f"Coverage\n{body('x', 99)}", BOT)]
    for text, login in others:
        github.add_comment(1, text, login)
    post(api)
    assert [c["body"] for c in github.comments] == [*(text for text, _ in others), body("hello")]


def test_a_personal_token_keeps_its_comment_and_not_its_owners_quote(api, github):
    github.login = "ann"
    github.add_comment(1, f"> {body('quoted')}", "ann")
    post(api, "one")
    post(api, "two")
    assert github.bodies("ann") == [f"> {body('quoted')}", body("two")]


def test_a_502_after_the_write_gives_one_comment(api, github, waits):
    github.faults.append(Fault("POST", "/comments", 502, after=True))
    post(api)
    assert github.bodies() == [body("hello")]
    assert (github.count("POST", "/comments"), waits) == (1, [1])


@pytest.mark.parametrize(("after", "posts"), [(True, 1), (False, 2)])
def test_a_time_out_gives_one_comment(github, monkeypatch, after, posts):
    monkeypatch.setattr("faultcast.bot.clients.github.TIMEOUT_SECONDS", 1)
    github.faults.append(Fault("POST", "/comments", None, after=after))
    post(RepositoryApi(connect(github.api_url, TOKEN), REPOSITORY))
    assert (github.bodies(), github.count("POST", "/comments")) == ([body("hello")], posts)


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (403, SECONDARY, {"Retry-After": "7"}, 7),
        (429, "Too Many Requests", {"Retry-After": "9", "X-RateLimit-Remaining": "0"}, 9),
        (403, SECONDARY, {"X-RateLimit-Remaining": "900", "X-RateLimit-Reset": "1"}, 60),
        (429, "Too Many Requests", {}, 60),
    ],
)
def test_secondary_rate_limit(api, github, waits, status, message, headers, wait):
    github.faults.append(Fault("POST", "/comments", status, message, headers))
    post(api)
    assert (github.bodies(), waits) == ([body("hello")], [wait])


def exhausted(seconds):
    headers = {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": str(1000 + seconds)}
    return Fault("GET", "/user", 403, "API rate limit exceeded for installation.", headers)


def test_primary_rate_limit_waits_for_the_reset(api, github, waits, monkeypatch):
    monkeypatch.setattr("faultcast.bot.clients.github.time.time", lambda: 1000)
    github.faults.append(exhausted(100))
    post(api)
    assert (github.bodies(), waits) == ([body("hello")], [101])


def test_a_distant_reset_is_not_waited_for_or_taken_for_a_missing_permission(api, github, waits):
    github.faults.append(exhausted(int(time.time()) + 3000))
    with pytest.raises(GithubException) as raised:
        post(api)
    assert (waits, is_forbidden(raised.value)) == ([], False)
    assert describe(raised.value) == "GitHub's rate limit was reached."


def test_a_read_only_token_is_tried_once(api, github):
    github.read_only = True
    with pytest.raises(GithubException) as raised:
        post(api)
    assert (is_forbidden(raised.value), github.count("POST", "/comments")) == (True, 1)


def test_a_server_that_stays_down_is_tried_four_times(api, github, waits):
    github.faults.append(Fault("POST", "/comments", 503, times=99))
    with pytest.raises(GithubException):
        post(api)
    assert (github.count("POST", "/comments"), waits) == (4, [1, 2, 4])


def test_an_older_run_never_overwrites_a_newer_one(api, github):
    post(api, "new", run_id=6)
    assert post(api, "old", run_id=5) is None
    assert post(api, "moved on", run_id=7, current=False) is None
    assert github.bodies() == [body("new", 6)]


def test_duplicates_from_a_race_are_removed(api, github):
    github.add_comment(1, body("a", 3), BOT)
    github.add_comment(1, body("b", 4), BOT)
    post(api)
    assert github.bodies() == [body("hello")]


def test_a_report_with_no_news_creates_nothing(api, github):
    assert post(api, files=[]) is None
    assert github.comments == []


def test_a_description_leaves_out_the_address():
    error = requests.ConnectionError("https://storage.example/1?signature=secret")
    assert describe(error) == "GitHub did not answer (ConnectionError)."
