import hashlib
import re
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from faultcast.bot.forges.github.links import GitHubLinks
from faultcast.bot.report import schema
from faultcast.bot.report.render.comment import render_comment
from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.formats import render_many
from faultcast.bot.report.render.wording import short_names
from faultcast.bot.report.schema import (
    Check,
    Hotspot,
    MissingCompanion,
    Reason,
    SkippedFile,
    Unassessed,
)
from tests.support import reports
from tests.support.markdown import Page

LINKS = GitHubLinks("https://git.example/acme/shop", reports.HEAD, 7)
PIECES = [*"`|\\*_[]()<>!&#@:~$ \n\r\t\0\u202e-.1aé", "``", "<!--", "</details>", "&#64;"]
PIECES += ["@octocat", "#12", "GH-12", "deadbeef", "www.a.example", "http://a.example", ":+1:"]
awkward = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join)


def quoting(text):
    file = reports.file_report(
        f"src/{text}",
        level="high",
        places={"ldfr": 0.5},
        reasons=[Reason(text=f"Edits {text} again")],
        hotspots=[Hotspot(start=1, end=2, method=text)],
    )
    quoted = f"`{text}` is gone, and {text} too."
    report = reports.risky_report(
        files=[file],
        checks=[Check(path=file.path, start=1, end=1, function=text, kind="k", text=quoted)],
        tests=[schema.TestToRun(path=f"t{text}", why=quoted)],
        unassessed=[Unassessed(path=f"u{text}", reason=text, trips_gate=True)],
        skipped=[SkippedFile(path=f"c/y{text}", reason="language", language=text)],
        missing_companions=[
            MissingCompanion(path=file.path, companion=f"b/x{text}", together=3, changes=4)
        ],
        usually_tested=True,
    )
    each = render_many([(text, report)], "markdown")
    return f"{render_comment(report, LINKS, [f'Note {text}'])}\n{each}"


def test_high_risk_matches_its_snapshot():
    snapshot = Path(__file__).with_name("high_risk.md").read_text("utf-8")
    assert render_comment(reports.checked_report()) == snapshot


def test_low_risk_is_one_line_and_the_summary_has_the_rest():
    report = reports.report(unassessed=[Unassessed(path="a.sql", reason="not source code")])
    line = (
        "**Faultcast: low risk** (2%; recent changes here average 10%) in 1 file "
        "as of `c0ffee1`. **Not assessed:** `a.sql`. A note.\n"
    )
    assert render_comment(report, notes=["A note."]) == line
    summary = render_comment(report, notes=["A note."], full=True)
    assert summary.startswith(line)
    assert Page(summary).code == ["c0ffee1", "a.sql", "Parser.java", "faultcast backtest"]


def test_a_check_is_shown_though_risk_is_low():
    comment = render_comment(reports.report(checks=reports.checked_report().checks[1:]))
    assert comment.startswith(
        "### Faultcast: low risk, one thing to check\n\n1. `Node.java` line 88: `unlock()` is gone."
    )


def test_what_could_not_be_read_is_never_called_low():
    unread = [Unassessed(path="Big.java", reason="too large", is_code=True, trips_gate=True)]
    beside, alone = reports.report(unassessed=unread), reports.report(unassessed=unread, files=[])
    assert render_comment(beside).startswith("**Faultcast: not fully assessed, low risk in the")
    assert render_comment(alone) == (
        "**Faultcast: nothing assessed** as of `c0ffee1`. "
        "**Not assessed:** `Big.java` (too large).\n"
    )


def test_links_lead_to_the_diff_its_lines_and_the_earlier_fix():
    diff = f"{LINKS.repository_url}/pull/7/files#diff-"
    diff += hashlib.sha256(b"src/a/Tokeniser.java").hexdigest()
    links = Page(render_comment(reports.checked_report(), LINKS)).links
    assert links[:2] == [f"{diff}R212-R213", f"{LINKS.repository_url}/commit/{reports.FIX}"]
    assert {diff, f"{diff}R210-R224"} <= set(links)


def test_without_a_pull_request_links_lead_to_the_file():
    link = GitHubLinks("https://git.example/a/b", "c1").file(
        "a b/(C).java", Hotspot(start=3, end=4)
    )
    assert link == "https://git.example/a/b/blob/c1/a%20b/%28C%29.java#L3-L4"


@pytest.mark.parametrize(("auc", "admits"), [(0.70, True), (0.742, True), (0.81, False)])
def test_it_says_when_it_is_no_better_than_diff_size(auc, admits):
    comment = render_comment(reports.risky_report(model=reports.trained_model(auc)))
    assert ("No better than diff size so far</summary>" in comment) == admits


@given(awkward.filter(lambda text: "/" not in text))
@example("a\\|b")
@example("` @octocat `")
def test_a_name_is_shown_exactly(text):
    assert Page(quoting(text)).code[0] == visible(text)


@given(awkward)
@example("x\\|@octocat")
def test_text_from_the_repository_adds_no_markup_link_or_mention(text):
    page, plain = Page(quoting(text)), Page(quoting("name"))
    assert page.tags == plain.tags
    assert not re.search(r"@|#\d|GH-\d|deadbeef|:\+1:|\$|\u202e", page.text)


def test_3000_files_fit_and_the_rest_is_counted():
    comment = render_comment(reports.huge_report(), LINKS)
    assert Page(comment).tags.count("tr") == (1 + 5) + (1 + 50) + (1 + 5)
    assert "2,495 more files, 500 skipped" in comment
    assert "Left out for length: 2,445 more files, none above 5% risk." in comment
    assert "and 495 more" in comment


@pytest.mark.parametrize("filler", ["😀", "`", "|", "\x01"])
def test_the_longest_names_still_fit(filler):
    report = reports.huge_report(filler * 300 + "{0}.java")
    reasons = [Reason(text=f"{filler} " * 900, commits=[reports.FIX] * 40)] * 3
    files = [file.model_copy(update={"reasons": reasons}) for file in report.files[:100]]
    comment = render_comment(report.model_copy(update={"files": files}), LINKS)
    assert len(comment.encode()) <= 65_000
    assert comment.count("<details>") == comment.count("</details>") == 2


def test_names_keep_their_module_and_what_tells_them_apart():
    paths = ["core/util/Io.java", "web/util/Io.java", "Io.java", "web/Main.java"]
    assert list(short_names(paths).values()) == ["core/…/Io.java", "web/…/Io.java", *paths[2:]]
    paths = [f"src/main/java/{it}" for it in ("a/Io.java", "b/Io.java", "a/Main.java", "a/mod.rs")]
    assert list(short_names(paths).values()) == ["a/Io.java", "b/Io.java", "Main.java", "a/mod.rs"]
