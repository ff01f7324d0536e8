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
from faultcast.bot.report.render.listing import ListedChange
from faultcast.bot.report.render.wording import short_names
from faultcast.bot.report.schema import (
    Check,
    Hotspot,
    MissingCompanion,
    Place,
    QuietEdit,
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
        other_checks=[
            reports.check("a", text=quoted, elsewhere=[Place(path=f"e{text}", start=1, end=1)])
        ],
        quiet=[QuietEdit(path=text, start=1, end=1, reason=text)],
        tests=[schema.TestToRun(path=f"t{text}", why=quoted)],
        unassessed=[Unassessed(path=f"u{text}", reason=text, trips_gate=True)],
        skipped=[SkippedFile(path=f"c/y{text}", reason="language", language=text)],
        missing_companions=[
            MissingCompanion(path=file.path, companion=f"b/x{text}", together=3, changes=4)
        ],
        usually_tested=True,
    )
    each = render_many([ListedChange.of(text, report)], "markdown")
    return f"{render_comment(report, LINKS, [f'Note {text}'])}\n{each}"


def test_high_risk_matches_its_snapshot():
    snapshot = Path(__file__).with_name("high_risk.md").read_text("utf-8")
    assert render_comment(reports.checked_report()) == snapshot


def above_the_fold(comment):
    return comment.partition("<details")[0].strip()


def test_low_risk_is_one_line_and_the_summary_has_the_rest():
    report = reports.report(unassessed=[Unassessed(path="a.sql", reason="not source code")])
    line = "**Faultcast: low risk** as of `c0ffee1`. **Not assessed:** `a.sql`."
    assert render_comment(report, notes=["A note."]) == f"{line} A note.\n"
    summary = render_comment(report, notes=["A note."], full=True)
    assert above_the_fold(summary) == line and "A note." in summary
    assert Page(summary).code == ["c0ffee1", "a.sql", "Parser.java", "faultcast backtest"]


def test_a_check_is_shown_with_a_box_though_risk_is_low():
    comment = render_comment(reports.report(checks=[reports.check("a")]))
    assert above_the_fold(comment).split("\n\n") == [
        "### Faultcast: low risk, one thing to check",
        "- [ ] `Parser.java` line 3: `a()` is new.",
        "<sub>As of `c0ffee1`.</sub>",
    ]


def test_folded_checks_alone_give_one_line_that_counts_them_and_one_fold():
    comment = render_comment(reports.report(other_checks=[reports.check(name) for name in "ab"]))
    assert above_the_fold(comment) == (
        "**Faultcast: low risk, 2 edits folded below** as of `c0ffee1`."
    )
    assert comment.count("<details") == 1 and {"a()", "b()"} < set(Page(comment).code)


def test_code_left_behind_is_linked_and_never_headed_low_risk():
    places = [Place(path=path, start=8, end=9) for path in ("web/Store.java", "Till.java")]
    check = reports.check("a", text="`Store.java` line 8 still calls it.", elsewhere=places)
    for where in ("checks", "other_checks"):
        comment = render_comment(reports.report(**{where: [check]}), LINKS)
        assert "code may no longer fit together" in comment and "low risk" not in comment
        assert [link for link in Page(comment).links if "/blob/" in link] == [
            f"{LINKS.repository_url}/blob/{reports.HEAD}/{place.path}#L8-L9" for place in places
        ]


@pytest.mark.parametrize(
    ("tested", "trial", "words"),
    [
        ("unnoticed", {"tests": "all"}, "**The tests pass either way.**"),
        ("unnoticed", {"tests": "named"}, "**The related tests pass either way.**"),
        (
            "unnoticed",
            {"tests": "all", "reach": "run"},
            "**The tests pass either way.** They do run this code, but none that ran here checks "
            "the difference, if there is one.",
        ),
        ("unnoticed", {"reach": "never-taken"}, "**No test takes this branch.**"),
        (
            "noticed",
            {"alteration": "together"},
            "A test fails when it is undone with the edits around it.",
        ),
        ("unnoticed", {"alteration": "disabled"}, "**The tests pass with it disabled.**"),
        ("not-run", {}, "**No test runs these lines.**"),
        ("noticed", {}, "A test fails without this edit."),
        (None, {"unknown": "budget-spent"}, "No answer from the tests: the time ran out."),
    ],
)
def test_the_answer_of_the_tests_is_worded_for_what_was_run(tested, trial, words):
    report = reports.report(
        checks=[reports.check("a", tested=tested, trial=trial)],
        other_checks=[reports.check(name, tested="noticed") for name in "bc"],
        verification={"tried": 3, "answered": 3},
    )
    comment = render_comment(report)
    assert "one thing to check, 2 more folded (3 tried against the tests)\n" in comment
    assert f"`a()` is new. {words}\n" in comment
    assert "2 more edits may change behaviour, and tests notice all of them<" in comment


def test_every_file_that_was_not_assessed_is_named():
    names = [f"V{number}.sql" for number in range(12)]
    unassessed = [Unassessed(path=name, reason="not source code") for name in names]
    comment = render_comment(reports.report(unassessed=unassessed))
    assert above_the_fold(comment).endswith("`V2.sql` and 9 more.")
    assert set(names) < set(Page(comment).code)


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
    assert Page(comment).tags.count("tr") == (1 + 50) + (1 + 5)
    assert "Left out for length: 2,450 more files, none above 6% risk." in comment
    assert "and 495 more" in comment


@pytest.mark.parametrize("filler", ["😀", "`", "|", "\x01"])
def test_the_longest_names_still_fit(filler):
    report = reports.huge_report(filler * 300 + "{0}.java")
    reasons = [Reason(text=f"{filler} " * 900, commits=[reports.FIX] * 40)] * 3
    files = [file.model_copy(update={"reasons": reasons}) for file in report.files[:100]]
    checks = [reports.check(str(n), path=files[n].path, text=reasons[0].text) for n in range(60)]
    fields = {"files": files, "checks": checks[:3], "other_checks": checks[3:]}
    comment = render_comment(report.model_copy(update=fields), LINKS)
    assert len(comment.encode()) <= 55_000
    assert comment.count("<details>") == comment.count("</details>") == 3


def test_names_keep_their_module_and_what_tells_them_apart():
    paths = ["core/util/Io.java", "web/util/Io.java", "Io.java", "web/Main.java"]
    assert list(short_names(paths).values()) == ["core/…/Io.java", "web/…/Io.java", *paths[2:]]
    paths = [f"src/main/java/{it}" for it in ("a/Io.java", "b/Io.java", "a/Main.java", "a/mod.rs")]
    assert list(short_names(paths).values()) == ["a/Io.java", "b/Io.java", "Main.java", "a/mod.rs"]
