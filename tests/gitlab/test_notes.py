"""What a job does with a report. tests/contracts/test_forges.py has what all forges share."""

import hashlib
import json
import re
import time

import cmarkgfm
import pytest

from faultcast.bot.forges.gitlab.notes import without_quick_actions
from faultcast.bot.report.schema import Check, Hotspot, Reason
from faultcast.mining.support.errors import FaultcastError
from tests.support import reports
from tests.support.github import Fault
from tests.support.gitlab import BOT, JOB_TOKEN, PROJECT, TOKEN
from tests.support.project import java

HOSTILE = "x\n/merge\r/close @all #1 !2 ~bug %v1 &3 $4 SHOP-5 \x1b[0Ksection_start:1:a\r"


@pytest.fixture
def pipeline(project, verdict):
    verdict()  # 41%, high
    return project.open({"src/Cart.java": java("Cart", 5)})


def test_the_note_links_to_the_diff_and_to_lines(pipeline, job, gitlab):
    job(pipeline)
    home, path = f"{gitlab.url}/{PROJECT}/-", "src/a/Tokeniser.java"
    anchor = hashlib.sha1(path.encode()).hexdigest()
    assert f"({home}/merge_requests/1/diffs#{anchor})" in gitlab.bodies()[0]
    assert f"({home}/blob/{pipeline['CI_COMMIT_SHA']}/{path}#L210-224)" in gitlab.bodies()[0]


def test_quoted_text_triggers_nothing(pipeline, job, gitlab, verdict):
    quoted = {
        "reasons": [Reason(text=HOSTILE)],
        "hotspots": [Hotspot(start=1, end=1, method=HOSTILE)],
    }
    file = reports.file_report(f"{HOSTILE}.java", 1, 0.4, "high", **quoted)
    verdict(reports.risky_report(files=[file], missing_companions=[]))
    log = job(pipeline).log
    html = cmarkgfm.github_flavored_markdown_to_html(gitlab.bodies()[0])
    outside_code = re.sub(r"<code>.*?</code>|<[^>]*>", " ", html)
    assert "@all" in html
    assert re.findall(r"[@#!~%$]\w|&amp;\w|SHOP-5", outside_code) == gitlab.quick_actions == []
    assert not {"\x1b", "\r"} & set(log)


def test_no_line_starts_a_quick_action_whatever_a_template_does():
    assert without_quick_actions("/close\na/b\n\r/merge") == " /close\na/b\n /merge"


def test_a_job_token_alone_gives_the_log_the_gate_and_the_waiver(pipeline, job, gitlab):
    pipeline["GITLAB_TOKEN"] = ""
    outcome = job(pipeline, fail_above="0.4")
    assert (outcome.status, gitlab.notes) == (1, [])
    assert "Tokeniser.java" in outcome.log and "Set GITLAB_TOKEN" in outcome.log
    gitlab.merge_requests[1]["labels"] = ["Faultcast-Waived"]
    assert job(pipeline, fail_above="0.4").status == 0


def test_where_the_labels_cannot_be_read_the_pipelines_count(pipeline, job, gitlab):
    gitlab.faults.append(Fault("GET", ":iid", 404, times=9))
    assert job(pipeline, fail_above="0.4").status == 1
    labelled = pipeline | {"CI_MERGE_REQUEST_LABELS": "bug,ship it"}
    assert job(labelled, fail_above="0.4", waiver_label="ship it").status == 0


@pytest.mark.parametrize(
    ("fault", "remedy", "pauses"),
    [
        (Fault("GET", "/user", 401), "has not expired", []),
        (Fault("POST", "/notes", 403), "api scope", []),
        (Fault("POST", "/notes", 503, times=9), "Run the job again", [1, 2, 4]),
    ],
)
def test_a_note_that_fails_is_a_warning(pipeline, job, gitlab, waits, fault, remedy, pauses):
    gitlab.faults.append(fault)
    outcome = job(pipeline, fail_above="0.9")
    assert (outcome.status, gitlab.notes, waits) == (0, [], pauses)
    assert re.search(f"Warning: The note was not posted.*{remedy}", outcome.log)


def test_a_rate_limit_is_waited_out(pipeline, job, gitlab, monkeypatch):
    pauses = []
    monkeypatch.setattr(time, "sleep", pauses.append)
    gitlab.faults.append(Fault("POST", "/notes", 429, headers={"Retry-After": "7"}))
    job(pipeline)
    assert (len(gitlab.notes), 7 in pauses) == (1, True)


def test_duplicates_from_a_race_are_removed_though_a_reply_is_lost(pipeline, job, gitlab):
    first = gitlab.add_note(1, "<!-- faultcast run=0 -->\na", BOT)
    gitlab.add_note(1, "<!-- faultcast run=0 -->\nb", BOT)
    gitlab.faults.append(Fault("DELETE", ":note", 404, after=True))
    assert "Warning" not in job(pipeline).log
    assert (gitlab.notes, "high risk" in first["body"]) == ([first], True)


@pytest.mark.parametrize("change", [{"state": "merged"}, {"target_branch": "next"}, {"sha": "1"}])
def test_a_merge_request_that_has_moved_on_gets_no_note(pipeline, job, gitlab, change):
    gitlab.merge_requests[1] |= change
    assert (job(pipeline).status, gitlab.notes) == (0, [])


def test_the_note_can_be_switched_off(pipeline, job, gitlab):
    assert ("Tokeniser" in job(pipeline, comment="false").log, gitlab.notes) == (True, [])


@pytest.mark.parametrize(("gate", "status"), [("", 0), ("0.9", 2)])
def test_our_failure_is_red_only_under_a_gate(pipeline, job, verdict, gate, status):
    verdict(FaultcastError(f"Broke at {TOKEN} and {JOB_TOKEN}."))
    outcome = job(pipeline, fail_above=gate)
    assert (outcome.status, "Broke at *** and ***." in outcome.log) == (status, True)


def test_the_code_quality_report_has_the_checks(pipeline, job, verdict):
    def findings(*starts):
        same = {"path": "a/Shelf.java", "function": "take", "kind": "condition-changed"}
        checks = [
            Check(**same, start=n, end=n + 1, text="`a < b` is gone.", id=f"edit{n}")
            for n in starts
        ]
        verdict(reports.risky_report(checks=checks))
        return json.loads((job(pipeline).results / "gl-code-quality-report.json").read_bytes())

    first, second = findings(41, 50)
    assert first == {
        "description": "`a < b` is gone.",
        "check_name": "faultcast/condition-changed",
        "fingerprint": "edit41",
        "severity": "minor",
        "location": {"path": "a/Shelf.java", "lines": {"begin": 41, "end": 42}},
    }
    assert (first["fingerprint"] != second["fingerprint"], findings()) == (True, [])
