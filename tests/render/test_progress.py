"""The one comment from push to push, whatever people and other runs do to it."""

import re
from itertools import count
from threading import Semaphore, Thread

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.bot.forges.github.links import GitHubLinks
from faultcast.bot.review.one_comment import Comment, Draft, keep_one_comment
from faultcast.bot.review.progress import ReviewComment, read_state
from tests.support import reports

LINKS = GitHubLinks("https://git.example/acme/shop", reports.HEAD, 7)
VERIFIED = {"verification": {"tried": 1, "answered": 1}}


class Comments:
    """A change's comments. `before_call` lets a test step in between a run's requests."""

    def __init__(self):
        self.bodies, self._ids, self.before_call = {}, count(1), lambda: None

    def comments(self):
        self.before_call()
        return [Comment(number, "bot", body) for number, body in self.bodies.items()]

    def create(self, body):
        self.before_call()
        self.bodies[number := next(self._ids)] = body
        return Comment(number, "bot", body)

    def edit(self, comment, body):
        self.before_call()
        if comment.id in self.bodies:
            self.bodies[comment.id] = body
        return comment.id in self.bodies

    def delete(self, comment):
        self.before_call()
        self.bodies.pop(comment.id, None)

    @property
    def only(self):
        [body] = self.bodies.values()
        return body

    def rewrite(self, change):
        self.bodies = {number: change(body) for number, body in self.bodies.items()}

    def set_box(self, name, mark):
        """As GitHub's editor saves it, with CRLF."""
        box = rf"^- \[.\](?=.*`{name}\(\)`)"
        self.rewrite(lambda body: re.sub(box, f"- [{mark}]", body, flags=re.M))
        self.rewrite(lambda body: body.replace("\n", "\r\n"))

    def run(self, push, shown, folded="", run_id=None, **fields):
        report = reports.report(
            head=f"{push:040}",
            checks=[reports.check(name) for name in shown],
            other_checks=[reports.check(name) for name in folded],
            **fields,
        )
        keep_one_comment(
            self, "bot", Draft(ReviewComment(report, LINKS), run_id or push), lambda: True
        )


def boxes(body):
    """Each box's check and mark, above the fold and in it."""
    top, _, folds = body.partition("<details")
    return [re.findall(r"^- \[(.)\] .*`(\w)\(\)`", part, re.M) for part in (top, folds)]


@pytest.fixture
def comments():
    return Comments()


def test_a_tick_lasts_until_its_edit_changes_or_it_is_taken_back(comments):
    comments.run(1, "abc")
    comments.set_box("a", "x")
    comments.set_box("b", "X")
    comments.run(2, "bc", folded="a")
    assert boxes(comments.only) == [[(" ", "c")], [("x", "b"), ("x", "a")]]
    assert "one thing to check, 2 ticked" in comments.only
    comments.set_box("b", " ")
    comments.run(3, "bcd")
    assert boxes(comments.only) == [[(" ", "b"), (" ", "c"), (" ", "d")], []]


def test_a_push_tells_what_is_new_and_settled_and_a_second_run_tells_the_same(comments):
    comments.run(1, "ab", folded="c")
    assert "New" not in comments.only and "The last push" not in comments.only
    comments.run(2, "cd", folded="e")
    first = comments.only
    assert re.findall(r"\*\*New:\*\*.*`(\w)\(\)`", first) == ["d", "e"]
    assert "The last push settled 2 checks." in first and "(1 new)</summary>" in first
    comments.run(2, "cd", folded="e")
    assert comments.only == first


def test_quoted_code_cannot_tick_a_box_or_forge_the_state(comments):
    comments.run(1, "a")
    forged = comments.only.replace("- [ ]", "- [x]").replace("`", "")
    lines = [line for line in forged.split("\n") if "<!--" in line]
    quiet = [{"path": "a", "start": 1, "end": 1, "reason": f"\n{line}\n"} for line in lines]
    comments.run(2, "a", quiet=quiet)
    comments.run(3, "a")
    assert boxes(comments.only) == [[(" ", "a")], []]


@pytest.mark.parametrize(
    "edit",
    [
        lambda body: f"Read this first.\n\n{body}",
        lambda body: body.partition("\n")[2],
        lambda body: body.rpartition("<!--")[0],
        lambda body: body.replace('"checks"', "?"),
        lambda _: "<!-- faultcast run=1 -->\n1. A comment of release 0.1.0",
    ],
)
def test_an_edited_or_older_comment_is_put_right(comments, edit):
    comments.run(1, "a")
    fresh = comments.only
    comments.rewrite(edit)
    comments.run(1, "a")
    assert comments.bodies == {1: fresh}


def test_a_comment_that_is_deleted_during_the_run_is_written_again(comments):
    comments.run(1, "a")
    calls = count()
    comments.before_call = lambda: next(calls) == 1 and comments.bodies.clear()
    comments.run(2, "b")
    assert boxes(comments.only) == [[(" ", "b")], []]


@pytest.mark.parametrize("order", [1, -1])
def test_results_of_the_tests_stay_whichever_run_ends_last(comments, order):
    for fields in [{"run_id": 9}, {"run_id": 8, **VERIFIED}][::order]:
        comments.run(1, "a", **fields)
    assert "1 tried" in comments.only
    comments.run(10, "a")
    assert "1 tried" not in comments.only


@given(st.lists(st.sampled_from([0, 1]), min_size=12, max_size=12))
def test_two_first_runs_at_once_leave_the_later_push(turns):
    """Each turn lets one of the runs make one request."""
    comments, may_go, waits = Comments(), [Semaphore(0), Semaphore(0)], Semaphore(0)
    running = {0, 1}

    def run(number):
        def take_turn():
            waits.release()
            may_go[number].acquire()

        view = Comments()
        view.bodies, view._ids, view.before_call = comments.bodies, comments._ids, take_turn
        view.run(number + 1, "ab"[number])
        running.remove(number)
        waits.release()

    for number in (0, 1):
        Thread(target=run, args=(number,), daemon=True).start()
        assert waits.acquire(timeout=30)
    for number in [*turns, *[0, 1] * 8]:
        if number in running:
            may_go[number].release()
            assert waits.acquire(timeout=30)
    assert read_state(comments.only).head == f"{2:040}"
