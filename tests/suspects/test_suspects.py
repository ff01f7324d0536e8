import json
import subprocess
import sys
from types import SimpleNamespace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import faultcast as api
from faultcast.bot.commands import suspects
from faultcast.mining.git.records import Change
from faultcast.models.scoring.suspects import next_to_test
from tests.support.markdown import Page
from tests.support.repo import RepoBuilder

TRACE = """Traceback (most recent call last):
  File "/srv/venv/lib/python3.12/site-packages/web/query.py", line 20, in combine
    return urlencode(pairs)
  File "/usr/lib/python3.12/urllib/parse.py", line 1000, in urlencode
TypeError: not a valid sequence
"""
SECRET = "Zq81xK0vLm42Tt"


def query(name="merge_params", test="limit > 0", top=""):
    return f"""{top}def {name}(first, second, limit):
    pairs = [*first.items(), *second.items()]
    if {test}:
        pairs = pairs[:limit]
    return urlencode(pairs)


def describe(url):
    return url.host
"""


def ledger(steps):
    return "def settle(rows):\n" + "".join(
        f"    if rows[{n}] > {steps}:\n        rows.pop({n})\n" for n in range(steps)
    )


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    """A small edit breaks a function, which is later renamed and moved. A large one is fine."""
    repo = RepoBuilder(tmp_path_factory.mktemp("web"))
    start = {"web/urls.py": query(), "web/ledger.py": ledger(3), "web/login.py": "USER = 1\n"}
    good = repo.commit("Start", start)
    repo.commit("Describe the project", {"README.md": "Hello.\n"})
    cause = repo.commit("Allow no limit", {"web/urls.py": query(test="limit >= 0")})
    large = repo.commit("Settle more rows", {"web/ledger.py": ledger(30)})
    login = repo.commit(
        f"Log in with password={SECRET}",
        {"web/login.py": f'USER = 1\npassword = "{SECRET}"\nretry_delay = 5\n'},
    )
    moved = query("combine", "limit >= 0", top="import os\n\n\n")
    bad = repo.commit("Tidy up", {"web/urls.py": None, "web/query.py": moved})
    return SimpleNamespace(
        path=repo.path, good=good, cause=cause, large=large, login=login, bad=bad
    )


def test_a_trace_leads_to_its_function_through_a_rename_and_a_move(faultcast, web, tmp_path):
    (trace := tmp_path / "trace.txt").write_text(f"\x1b[31m{TRACE}\x1b[0m", "utf-8-sig")
    options = ("--good", web.good, "--evidence", trace, "--format", "json")
    code, out, _ = faultcast("suspects", web.path, *options)
    found = json.loads(out)
    assert (code, found["schema"], found["frames"], len(found["changes"])) == (0, 1, 1, 5)
    assert sum(it["chance"] for it in found["changes"]) == pytest.approx(1)
    first = {it["commit"]: it for it in found["changes"][:2]}
    assert first.keys() == {web.cause, web.bad}
    cause = first[web.cause]
    assert cause["reasons"][0]["text"] == "Changed `combine`, frame 2 of the trace"
    [check] = cause["checks"]
    assert (check["path"], check["function"], check["start"]) == ("web/urls.py", "merge_params", 3)
    assert found == api.suspects(web.path, good=web.good, evidence=trace).model_dump()


def test_with_no_evidence_the_risk_decides(faultcast, web):
    found = api.suspects(web.path, good=web.good)
    assert (found.changes[0].commit, found.changes[-1].subject) == (
        web.large,
        "Describe the project",
    )
    assert "ranked by their risk alone" in faultcast("suspects", web.path, "--good", web.good).out
    unrelated = api.suspects(web.path, good=web.good, evidence="xyzzy")
    assert (unrelated.is_evidence_used, unrelated.changes) == (False, found.changes)


def test_prose_finds_a_change_by_its_words_and_no_secret_is_repeated(faultcast, web, tmp_path):
    (report := tmp_path / "report").write_text(f"The retry delay is too long for {SECRET}.")
    found = api.suspects(web.path, good=web.good, evidence=report)
    assert found.changes[0].commit == web.login
    for format in ("text", "markdown", "json"):
        options = ("--good", web.good, "--evidence", report, "--format", format)
        out = faultcast("suspects", web.path, *options).out
        assert "retry_delay" in out and SECRET not in out


def test_standard_input_and_the_commands_for_git_bisect(web, tmp_path):
    command = [sys.executable, "-m", "faultcast", "suspects", web.path, "--good", web.good]
    done = subprocess.run(
        [*command, "--evidence", "-"], input=TRACE, text=True, capture_output=True
    )
    assert "1 frame of its trace" in done.stdout
    subprocess.run(["git", "clone", "-q", web.path, tmp_path / "clone"], check=True)
    for line in done.stdout.splitlines()[-2:]:
        subprocess.run(line.split(), cwd=tmp_path / "clone", check=True, capture_output=True)
    assert (tmp_path / "clone/.git/HEAD").read_text().strip() in (web.cause, web.large, web.login)


def test_markdown_keeps_the_repositorys_text_as_text(faultcast, repo):
    good = repo.commit("Start", {"a.py": query()})
    repo.commit("Ask @octocat | <b> about #12", {"a.py": query(test="limit < 0")})
    page = Page(faultcast("suspects", repo.path, "--good", good, "--format", "markdown").out)
    assert "Ask @octocat | <b> about #12" in page.code and "Only one change" in page.text
    assert "@" not in page.text and "git bisect" not in "".join(page.code)


@given(st.lists(st.floats(0.01, 1), min_size=2, max_size=12))
def test_the_next_commit_parts_the_chance_most_evenly(weights):
    changes = [Change(str(number), 0, "", "") for number in range(len(weights))]
    chances = [weight / sum(weights) for weight in weights]
    commit, share = next_to_test(changes, {str(at): it for at, it in enumerate(chances)})
    assert int(commit) < len(changes) - 1
    assert share == pytest.approx(sum(chances[: int(commit) + 1]))
    best = min(abs(sum(chances[:end]) - 0.5) for end in range(1, len(chances)))
    assert abs(share - 0.5) == pytest.approx(best)


def test_bad_input_is_explained(faultcast, web, tmp_path, monkeypatch):
    (wide := tmp_path / "wide").write_text(TRACE, "utf-16")
    (long := tmp_path / "long").write_text("x" * (suspects.MAX_EVIDENCE + 1))
    monkeypatch.setattr(suspects, "MAX_CHANGES", 4)
    for options, message in [
        (["--good", "v9"], "'v9' names no commit"),
        (["--good", web.bad, "--bad", web.good], "already holds every change"),
        (["--good", web.good], "the limit is 4"),
        (["--good", web.cause, "--evidence", wide], "not UTF-8 text"),
        (["--good", web.cause, "--evidence", long], "longer than 2,000,000 characters"),
        (["--good", web.cause, "--evidence", tmp_path / "none"], "No such file"),
    ]:
        code, out, err = faultcast("suspects", web.path, *options)
        assert (code, out) == (2, "") and message in err


def test_explain_lists_every_change_to_a_function_with_its_checks(faultcast, web):
    story = api.explain("query.py:6", repo=web.path, since=web.good)
    assert [change.commit for change in story.changes] == [web.bad, web.cause]
    assert [check.function for check in story.changes[1].checks] == ["merge_params"]
    assert api.explain("query.py:12", repo=web.path, since=web.good).changes == []
    whole = api.explain("ledger.py", repo=web.path, since=web.good)
    assert [change.commit for change in whole.changes] == [web.large]
    options = ("--repo", web.path, "--since", web.good)
    text = faultcast("explain", "query.py:6", *options).out
    assert f"2 changes to combine since {web.good[:7]}" in text
    page = Page(faultcast("explain", "query.py:6", *options, "--format", "markdown").out)
    assert f"web/urls.py:3 as of {web.cause[:7]}" in page.code
