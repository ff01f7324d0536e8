import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.bot.report.render.escape import log_line
from faultcast.bot.report.render.formats import render
from faultcast.bot.report.render.wording import percent
from faultcast.bot.report.schema import Reason
from tests.support import reports
from tests.support.documented import ROOT


def test_text():
    assert render(reports.risky_report(), "text").splitlines() == [
        "High risk: 41% for bbbbbbb..c0ffee1 (recent changes average 10%)",
        "",
        "   1. src/a/Tokeniser.java  31% high  +20 -5",
        "      Look at lines 210-224 in read, line 240",
        "      Rewrites 4 lines last touched by a fix (a1b2c3d)",
        "      Adds 7 branches",
        "",
        "   2. src/a/TreeBuilder.java  12% medium  +20 -5",
        "      5 fixes in the last year",
        "",
        "   3. src/a/Node.java  2% low  +145 -5",
        "",
        "No test changed.",
        "Not changed: src/a/State.java, which changed with src/a/Tokeniser.java "
        "in 9 of its last 11 changes.",
        "Skipped (language: Kotlin): src/a/Dsl.kt",
        "Model: trained up to ddddddd, 12 changes ago.",
        "AUC on later changes: 0.81; counting added lines gets 0.74.",
    ]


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
