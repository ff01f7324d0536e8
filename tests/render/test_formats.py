import json
import subprocess
import sys

import click
import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.bot.report.render.escape import log_line
from faultcast.bot.report.render.formats import render, render_many
from faultcast.bot.report.render.listing import ListedChange
from faultcast.bot.report.render.wording import percent
from faultcast.bot.report.schema import Check, Reason
from tests.support import reports
from tests.support.documented import ROOT


def test_text():
    assert render(reports.checked_report(), "text").splitlines() == [
        "High risk, two things to check, 1 more folded, 1 muted: "
        "41% for bbbbbbb..c0ffee1 (recent changes average 10%)",
        "",
        "src/a/Tokeniser.java:212 in read",
        "  `at < end` became `at <= end`. That undoes fix `a1b2c3d`, `Stop at the end`.",
        "",
        "src/a/Node.java:88",
        "  `unlock()` is gone.",
        "",
        "1 more edit may change behaviour:",
        "  src/a/Parser.java:3 `peek()` is new.",
        "",
        "   1. src/a/Tokeniser.java  31% high  +20 -5",
        "      Look at src/a/Tokeniser.java:210 (to line 224) in read",
        "      Look at src/a/Tokeniser.java:240",
        "      2 fixes changed `read`, most recently `a1b2c3d`",
        "      The new code mentions locks, threads or waiting",
        "",
        "   2. src/a/TreeBuilder.java  12% medium  +20 -5",
        "      The new code mentions locks, threads or waiting",
        "",
        "   3. src/a/Node.java  2% low  +145 -5",
        "",
        "Run test/TokeniserTest.java, which came with fix `a1b2c3d`.",
        "Run test/NodeTest.java, which is named after `Node.java`.",
        "No test was added, though most changes to src/a/Tokeniser.java come with one.",
        "Not changed: src/a/State.java, which changed with src/a/Tokeniser.java "
        "in 9 of its last 11 changes.",
        "Not assessed (Ruby is not read): src/a/dsl.rb",
        "Not assessed (not source code): V12__drop_visits.sql",
        "Muted by the settings: call-changed (1).",
        "Judged harmless: logging (2).",
        "Model: trained up to ddddddd, 12 changes ago.",
        "AUC on later changes: 0.81; counting added lines gets 0.74.",
    ]


def test_checks_alone_and_nothing_without_them():
    assert render(reports.checked_report(), "checks").splitlines()[::2] == [
        "src/a/Tokeniser.java:212 in read",
        "src/a/Node.java:88",
        "1 more edit may change behaviour. See `faultcast score`.",
    ]
    assert render(reports.risky_report(), "checks") == ""


def test_each_lists_the_riskiest_first():
    changes = [("Tidy", reports.report(head=reports.BASE)), ("Read on", reports.checked_report())]
    changes = [ListedChange.of(*change) for change in changes]
    lines = render_many(changes, "text").splitlines()
    assert lines[:2] == [" 41% high   c0ffee1 Read on", "      src/a/Tokeniser.java:212 in read"]
    assert lines[-1] == "  2% low    bbbbbbb Tidy"
    assert render_many(changes, "markdown").splitlines()[2:] == [
        "| 41% high | `c0ffee1` `Read on` | `Tokeniser.java:212` `at < end` became `at <= end`. "
        "That undoes fix `a1b2c3d`, `Stop at the end`. |",
        "| 2% low | `bbbbbbb` `Tidy` | |",
    ]


@pytest.mark.parametrize(
    ("is_terminal", "variables", "is_coloured"),
    [(True, {}, True), (False, {}, False), (True, {"NO_COLOR": "1"}, False)],
)
def test_colour_is_for_a_terminal(faultcast, monkeypatch, is_terminal, variables, is_coloured):
    report = reports.checked_report()
    monkeypatch.setattr("faultcast.bot.commands.score.score_range", lambda *_, **__: report)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    for name, value in ({"TERM": "xterm", "NO_COLOR": ""} | variables).items():
        monkeypatch.setenv(name, value)
    printed = faultcast("score").out
    assert ("\x1b[" in printed) == is_coloured
    assert click.unstyle(printed).replace("`", "") == render(report, "text").replace("`", "")


def test_the_repositorys_text_cannot_drive_a_terminal():
    text = "\x1b]0;title\x07\r\n::error::"
    check = Check(path=text, start=1, end=1, function=text, kind="k", text=f"`{text}` {text}")
    report = reports.risky_report(checks=[check], files=[reports.file_report(text)])
    printed = render(report, "text", True) + render_many(
        [ListedChange.of(text, report)], "text", True
    )
    lines = click.unstyle(printed).split("\n")
    assert all(line.isprintable() and not line.lstrip().startswith("::") for line in lines)


def test_json_keeps_a_path_exactly_and_is_no_command_in_a_log():
    path = "##[error]é\n::error::.java"
    printed = render(reports.report(files=[reports.file_report(path)]), "json")
    assert (json.loads(printed)["schema"], json.loads(printed)["files"][0]["path"]) == (1, path)
    assert "##[" not in printed


def test_sarif_has_the_flagged_files_at_their_lines():
    first, second = json.loads(render(reports.risky_report(), "sarif"))["runs"][0]["results"]
    assert (first["level"], second["level"]) == ("warning", "note")
    assert first["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "src/a/Tokeniser.java"},
        "region": {"startLine": 210, "endLine": 224},
    }
    assert json.loads(render(reports.report(), "sarif"))["runs"][0]["results"] == []


def test_sarif_has_the_checks_first_and_a_rule_for_each():
    [run] = json.loads(render(reports.checked_report(), "sarif"))["runs"]
    kinds = [result["ruleId"] for result in run["results"]]
    assert kinds == ["fix-undone", "lock-removed", "risky-change", "risky-change"]
    assert {rule["id"] for rule in run["tool"]["driver"]["rules"]} == set(kinds)
    region = run["results"][0]["locations"][0]["physicalLocation"]["region"]
    assert region == {"startLine": 212, "endLine": 213}
    assert len({str(result["partialFingerprints"]) for result in run["results"]}) == 4
    assert run["results"][0]["partialFingerprints"] == {"primaryLocationLineHash": "undone:1"}


def test_sarif_keeps_names_as_text():
    file = reports.file_report("a b#.java", reasons=[Reason(text="Edits [x](y) {0}")])
    (result,) = json.loads(render(reports.risky_report(files=[file]), "sarif"))["runs"][0][
        "results"
    ]
    assert result["message"]["text"].endswith(r"Edits \[x\](y) {{0}}.")
    assert result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "a%20b%23.java"


@given(st.lists(st.sampled_from([*"#[: \n\r\x1b\x85\u2028\xa0a", "::", "##["])).map("".join))
def test_a_log_line_is_one_line_and_no_command(text):
    line = log_line(text)
    assert line.isprintable() and "##[" not in line and not line.lstrip().startswith("::")


@pytest.mark.parametrize(
    ("share", "shown"), [(0, "<1%"), (0.005, "<1%"), (0.31, "31%"), (1, ">99%")]
)
def test_percentages_never_claim_certainty(share, shown):
    assert percent(share) == shown


def test_text_and_json_do_not_import_jinja():
    script = (
        "import sys; from faultcast.bot.report.render.formats import render;"
        "from tests.support.reports import *;"
        "render(report(), 'text'); render(report(), 'json'); sys.exit('jinja2' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], cwd=ROOT).returncode == 0
