"""What the action does with a report, or with a failure."""

import base64
import gzip
import json
import logging
from pathlib import Path

import pytest

from faultcast.bot.forges.github.main import run
from faultcast.bot.forges.github.runner import Runner
from faultcast.bot.report.schema import Hotspot, Reason
from faultcast.mining.support.errors import FaultcastError
from tests.support import reports
from tests.support.github import TOKEN, Fault
from tests.support.project import java, read_outputs


@pytest.fixture
def pull(project, verdict):
    verdict()  # 41%, high
    return project.open_pull({"src/Cart.java": java("Cart", 5)})


def test_by_default_the_comment_is_the_only_write(pull, act, github):
    outcome = act(pull)
    assert (outcome.status, outcome.outputs["risk"], outcome.outputs["level"]) == (
        0,
        "0.4100",
        "high",
    )
    assert outcome.outputs["comment-url"].endswith(f"/1#issuecomment-{github.comments[0]['id']}")
    assert [e.route.split("/")[-1] for e in github.exchanges if e.method != "GET"] == ["comments"]
    assert "::" not in outcome.log


def test_the_comment_can_be_switched_off(pull, act, github):
    assert "high risk" in act(pull, comment="false").summary
    assert github.comments == []


@pytest.mark.parametrize(("limit", "status"), [("0.4", 1), ("0.41", 0), (" ", 0), ("0", 1)])
def test_the_gate(pull, act, github, limit, status):
    assert (act(pull, fail_above=limit).status, len(github.comments)) == (status, 1)


def test_the_waiver_counts_as_it_is_now_not_as_the_event_has_it(pull, act, github, verdict):
    github.pulls[1]["labels"].append({"name": "Faultcast-Waived"})
    assert act(pull, fail_above="0.1").status == 0
    assert act(pull, fail_above="0.1", waiver_label="ship it").status == 1
    verdict(FaultcastError("Broken."))
    assert act(pull, fail_above="0.1").status == 0


def test_the_label_follows_the_level(pull, project, act, github, verdict):
    act(pull, label="risk/high")
    assert github.pulls[1]["labels"] == [{"name": "risk/high"}]
    newer = project.push(1, {"src/Cart.java": java("Cart", 3)})
    verdict(reports.report())
    act(pull, label="risk/high")
    assert github.pulls[1]["labels"] == [{"name": "risk/high"}]
    github.faults.append(Fault("DELETE", "/labels/{name}", 502, after=True))
    assert "::warning" not in act(newer, label="risk/high").log
    assert github.pulls[1]["labels"] == []


def test_annotations_are_encoded_and_at_most_ten(pull, act, verdict):
    reasons, hotspots = [Reason(text="Edits 50% of a\nb")], [Hotspot(start=3, end=9)]
    file = reports.file_report("a,b:\n%.java", 1, 0.3, "high", reasons=reasons, hotspots=hotspots)
    verdict(reports.risky_report(files=[file] * 12))
    expected = (
        "::warning title=Faultcast,file=a%2Cb%3A%0A%25.java,line=3,endLine=9::"
        "The chance that this change needs a later fix is 30%25. Edits 50%25 of a\\nb."
    )
    log = act(pull, annotations="true").log
    assert [line for line in log.splitlines() if line.startswith("::")] == [expected] * 10


def test_checks_are_annotated_first(pull, act, verdict):
    verdict(reports.checked_report())
    lines = act(pull, annotations="true").log.splitlines()
    first, second, *files = (line for line in lines if line.startswith("::"))
    assert first.startswith(
        "::warning title=Faultcast,file=src/a/Tokeniser.java,line=212,endLine=213::`at < end` "
    )
    assert second.startswith("::notice title=Faultcast,file=src/a/Node.java,line=88,endLine=88::")
    assert len(files) == 2


def test_sarif_is_uploaded_for_the_head_commit(pull, act, github):
    outcome = act(pull, sarif="true")
    (upload,) = github.sarifs
    assert (upload["ref"], upload["commit_sha"]) == (
        "refs/pull/1/head",
        github.pulls[1]["head"]["sha"],
    )
    sent = gzip.decompress(base64.b64decode(upload["sarif"]))
    assert sent == Path(outcome.outputs["sarif-path"]).read_bytes()


def test_a_file_keeps_its_alert_while_its_lines_and_risk_move(pull, act, verdict):
    def fingerprints(risk, line):
        moved = {"risk": risk, "level": "high", "hotspots": [Hotspot(start=line, end=line)]}
        files = [reports.file_report(path, **moved) for path in ("A.java", "B.java")]
        verdict(reports.risky_report(files=files))
        (run,) = json.loads(Path(act(pull).outputs["sarif-path"]).read_bytes())["runs"]
        return [it["partialFingerprints"]["primaryLocationLineHash"] for it in run["results"]]

    first, second = fingerprints(0.3, 10)
    assert first != second
    assert fingerprints(0.4, 25) == [first, second]


@pytest.mark.parametrize(
    ("route", "message", "remedy"),
    [
        (
            "/labels",
            "You do not have permission to create labels on this repository.",
            "Create the label, or give the job `issues: write`.",
        ),
        (
            "/sarifs",
            "Code Security must be enabled for this repository to use code scanning.",
            "Turn on GitHub Code Security",
        ),
    ],
)
def test_a_refusal_names_its_own_remedy(pull, act, github, route, message, remedy):
    github.faults.append(Fault("POST", route, 403, message))
    log = act(pull, label="risky", sarif="true").log
    assert (remedy in log, "write permission" in log) == (True, False)


def test_3000_files_give_a_comment(pull, act, github, verdict):
    verdict(reports.huge_report())
    act(pull)
    assert "Left out for length: 2,450 more files" in github.bodies()[0]


def test_a_read_only_token_names_the_permissions_and_the_risk_still_decides(pull, act, github):
    github.read_only = True
    outcome = act(pull, label="risky", sarif="true", fail_above="0.9")
    assert (outcome.status, "high risk" in outcome.summary) == (0, True)
    assert outcome.log.count("pull-requests: write") == 2
    assert outcome.log.count("security-events: write") == 1


def test_an_apps_token_is_told_to_name_its_login(pull, act, github):
    github.login = "acme-ci[bot]"
    assert "Set the input comment-author to acme-ci[bot]" in act(pull).log
    act(pull, comment_author="acme-ci[bot]")
    assert len(github.comments) == 1


@pytest.mark.parametrize(("gate", "status", "severity"), [("", 0, "warning"), ("0.9", 2, "error")])
@pytest.mark.parametrize("error", [FaultcastError, ZeroDivisionError])
def test_our_failure_is_red_only_under_a_gate(pull, act, verdict, error, gate, status, severity):
    verdict(error(f"Broke at {TOKEN}\n::add-mask::x ##[group] @octocat"))
    outcome = act(pull, fail_above=gate)
    (command,) = (line for line in outcome.log.splitlines() if line.lstrip().startswith("::"))
    assert command.startswith(f"::{severity} title=Faultcast::Faultcast could not finish.")
    assert (outcome.status, "could not finish" in outcome.summary) == (status, True)
    assert "##[" not in outcome.log and TOKEN not in outcome.log + outcome.summary
    assert " @octocat" not in outcome.summary


@pytest.mark.parametrize(
    ("name", "value", "status"),
    [("fail_above", "40", 2), ("fail_above", "0,4", 2), ("fail_above", "nan", 2), ("mode", "x", 0)],
)
def test_a_wrong_input_is_named(pull, act, name, value, status):
    outcome = act(pull, checkout=None, **{name: value})
    assert outcome.status == status
    assert f"The input {name.replace('_', '-')} cannot be '{value}'" in outcome.log


def test_outside_a_workflow_it_says_so():
    with pytest.raises(FaultcastError, match="GITHUB_EVENT_NAME is missing"):
        run({})


def test_the_summary_stays_under_the_runners_limit_and_outputs_stay_apart(tmp_path):
    files = {name: str(tmp_path / name) for name in ("GITHUB_STEP_SUMMARY", "GITHUB_OUTPUT")}
    runner = Runner(files)
    for _ in range(3):
        runner.summarise("x" * 600_000)
    runner.output("path", "a\nrisk=0")
    assert (tmp_path / "GITHUB_STEP_SUMMARY").stat().st_size == 1_000_000
    assert read_outputs(tmp_path / "GITHUB_OUTPUT") == {"path": "a\nrisk=0"}


def test_any_modules_log_is_made_safe(capsys):
    with Runner({}).owning_the_log():
        logging.getLogger("faultcast").warning("Skipped %s", "a\n  ::stop-commands::b")
    assert capsys.readouterr().err == "Skipped a\n  \\::stop-commands::b\n"
