"""`score` with the built-in model."""

import json

import pytest

from faultcast.bot.commands.score import score_range
from faultcast.models.ranker.model import LEAST_RISK

PARSER, STORE = "src/main/java/p/Parser.java", "src/main/java/p/Store.java"


def method(name, branches, limit=0):
    checks = "".join(
        f"        if (text.charAt(at + {n}) == '{n % 10}') {{\n"
        f"            count += {name}(text, at - {n + limit});\n        }}\n"
        for n in range(branches)
    )
    return f"    int {name}(String text, int at) {{\n{checks}        return count;\n    }}\n"


def java(name, *members):
    return f"package p;\n\nclass {name} {{\n    int count;\n{''.join(members)}}}\n"


@pytest.fixture
def project(repo):
    repo.commit("Start", {PARSER: java("Parser"), STORE: java("Store")})
    repo.commit("Read digits", {PARSER: java("Parser", method("read", 3))})
    return repo


def score_last(repo):
    return score_range(repo.path, "HEAD~1", "HEAD", None)


def test_json_follows_the_contract_and_lists_every_source_file(project, faultcast):
    base = project.git("rev-parse", "HEAD")
    project.git("switch", "-qc", "topic")
    head = project.commit(
        "Scan too",
        {
            STORE: java("Store", "    int size;\n"),
            PARSER: java("Parser", method("read", 3), method("scan", 12)),
            "src/test/java/p/ParserTest.java": java("ParserTest"),
            "src/main/scala/Tool.scala": "object Tool\n",
            "README.md": "Hello\n",
        },
    )
    code, out, err = faultcast("score", project.path, "--format", "json")
    report = json.loads(out)
    assert (code, err) == (0, "")
    assert (report["schema"], report["base"], report["head"]) == (1, base, head)
    assert report["model"]["kind"] == "builtin"
    assert [(f["path"], f["rank"], f["lines_added"]) for f in report["files"]] == [
        (PARSER, 1, 39),
        (STORE, 2, 1),
    ]
    assert report["skipped"] == [
        {"path": "src/main/scala/Tool.scala", "reason": "language: Scala"},
        {"path": "src/test/java/p/ParserTest.java", "reason": "test"},
    ]
    first = report["files"][0]
    assert [it["path"] for it in report["unassessed"]] == ["src/main/scala/Tool.scala"]
    assert {spot["method"] for spot in first["hotspots"]} == {"scan"}
    assert report["risk"] >= first["risk"] > report["files"][1]["risk"]


def test_the_gate_sets_the_exit_code(project, faultcast):
    arguments = ("score", project.path, "--base", "HEAD~1", "--fail-above")
    assert faultcast(*arguments, "0.0001").code == 1
    assert faultcast(*arguments, "0.99").code == 0


def test_a_pull_request_is_measured_from_its_merge_base(project):
    project.git("switch", "-qc", "topic")
    project.commit("Size", {STORE: java("Store", "    int size;\n")})
    project.git("switch", "-q", "main")
    project.commit("Elsewhere", {PARSER: java("Parser", method("read", 4))})
    assert [file.path for file in score_range(project.path, None, "topic", None).files] == [STORE]


def test_a_pull_request_cannot_change_the_settings_that_judge_it(project):
    settings = {".github/faultcast.yml": "exclude: ['**']\n"}
    project.commit("Hide", settings | {STORE: java("Store", "    int size;\n")})
    assert [file.path for file in score_last(project).files] == [STORE]


@pytest.mark.parametrize(
    "rewrite",
    [
        lambda text: text.replace("    ", "\t").replace(") {", ")\n{"),
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("        if", "        // Why\n        if"),
    ],
    ids=["reformatting", "line ends", "comments"],
)
def test_a_large_change_of_looks_is_low(repo, rewrite):
    files = {f"src/main/java/p/C{n}.java": java(f"C{n}", method("read", 30)) for n in range(40)}
    repo.commit("Start", files)
    repo.commit("Touch everything", {path: rewrite(text) for path, text in files.items()})
    report = score_last(repo)
    assert (report.level, report.risk, len(report.files)) == ("low", 0.001, 40)


def test_renaming_a_field_everywhere_is_a_change_of_code_and_stays_low(repo):
    files = {f"src/main/java/p/C{n}.java": java(f"C{n}", method("read", 30)) for n in range(40)}
    repo.commit("Start", files)
    repo.commit("Rename", {path: text.replace("count", "total") for path, text in files.items()})
    report = score_last(repo)
    assert (report.level, report.risk, report.checks) == ("low", LEAST_RISK, [])


def test_reasons_link_to_the_fixes_behind_them(project):
    fixes = [
        project.commit("Fix a crash", {PARSER: java("Parser", method("read", 3, limit))})
        for limit in (10, 20, 30, 40)
    ]
    project.commit("Look further", {PARSER: java("Parser", method("read", 3, 50))})
    [file] = score_last(project).files
    text = f"4 likely fixes changed `read`, most recently commit `{fixes[-1][:7]}`, `Fix a crash`"
    assert [(it.text, it.commits) for it in file.reasons] == [(text, fixes[:0:-1])]


def test_a_fix_that_the_settings_veto_counts_for_nothing(project):
    fix = project.commit("Fix a crash", {PARSER: java("Parser", method("read", 3, 10))})
    risks = []
    for entry in (fix, f"!{fix}"):
        project.git("switch", "-qC", "trial", fix)
        project.commit("Set up", {".github/faultcast.yml": f"fixes: ['{entry}']\n"})
        project.commit("Look further", {PARSER: java("Parser", method("read", 3, 50))})
        report = score_last(project)
        risks.append(report.risk)
    assert risks[1] < risks[0]
    assert not any("fix" in reason.text for reason in report.files[0].reasons)


def test_a_file_that_usually_changes_along_is_missed(project):
    for size in range(4, 9):
        both = {PARSER: java("Parser", method("a", size)), STORE: java("Store", method("b", size))}
        project.commit("Grow", both)
    project.commit("Grow one", {STORE: java("Store", method("b", 9))})
    [missing] = score_last(project).missing_companions
    assert (missing.path, missing.companion, missing.together, missing.changes) == (
        STORE,
        PARSER,
        6,
        6,
    )


def test_no_change_is_no_risk(project):
    report = score_range(project.path, "HEAD", "HEAD", None)
    assert (report.risk, report.level, report.files) == (0, "low", [])
