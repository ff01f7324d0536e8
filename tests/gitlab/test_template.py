"""The template's own script, from fetching Faultcast to a merge request's note."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import yaml

from faultcast.bot.forges.gitlab.job import RESULTS
from faultcast.bot.forges.gitlab.published import RETRAINING_JOB
from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.forges.install.layout import package_folders
from faultcast.bot.review.options import Options
from tests.support.composite import lend_our_packages, run_shell
from tests.support.documented import ROOT, template_jobs
from tests.support.gitlab import JOB_TOKEN, TOKEN
from tests.support.project import java
from tests.support.repo import RepoBuilder

JOBS = yaml.safe_load(template_jobs(project="tools/faultcast"))
SHADOWS = dict.fromkeys(["faultcast/__init__.py", "json.py"], "raise SystemExit('it ran')")


def test_the_script_gives_a_note_a_report_and_the_gates_status(project, gitlab, tmp_path):
    copy, machine = tmp_path / "copy", {"RUNNER_TOOL_CACHE": str(tmp_path), "PIP_NO_INDEX": "1"}
    for name in ("requirements", *(folder.name for folder in package_folders(ROOT).values())):
        shutil.copytree(ROOT / name, copy / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("run", "pyproject.toml"):
        shutil.copy(ROOT / name, copy)
    RepoBuilder(copy).commit("Copy Faultcast")
    gitlab.git_dirs["tools/faultcast"] = copy / ".git"
    lend_our_packages(replace(Environment.for_scoring(machine), source=copy))

    shared, own = JOBS[".faultcast"], JOBS["faultcast"]
    pipeline = project.open({"src/Cart.java": java("Cart", 30)} | SHADOWS)
    environ = project.job(pipeline) | machine | shared["variables"] | own["variables"]
    workspace = Path(environ["CI_PROJECT_DIR"])
    done = run_shell(*shared["script"], workspace, environ | {"FAULTCAST_FAIL_ABOVE": "0"})
    assert (done.returncode, len(gitlab.notes)) == (1, 1), done.stdout
    assert TOKEN not in done.stdout and JOB_TOKEN not in done.stdout
    findings = json.loads((workspace / own["artifacts"]["reports"]["codequality"]).read_bytes())
    report = json.loads((workspace / RESULTS / "report.json").read_bytes())
    assert len(findings) == len(report["checks"])


def test_retraining_keeps_its_results_even_when_it_fails():
    artifacts = JOBS[RETRAINING_JOB]["artifacts"]
    assert (artifacts["paths"], artifacts["when"]) == ([f"{RESULTS}/"], "always")


def test_the_page_lists_every_variable():
    page = (ROOT / "docs/gitlab.md").read_text("utf-8")
    assert [it for it in Options.model_fields if f"`FAULTCAST_{it.upper()}`" not in page] == []
