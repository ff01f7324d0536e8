"""The template's own script, from fetching Faultcast to a merge request's note."""

import json
import ssl
from dataclasses import replace
from pathlib import Path

import yaml

from faultcast.bot.forges.gitlab.job import RESULTS
from faultcast.bot.forges.gitlab.published import RETRAINING_JOB
from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.review.options import Options
from faultcast.mining.git.process import run_git
from tests.support.certificates import write_certificate
from tests.support.composite import copy_source, lend_our_packages, run_shell
from tests.support.documented import ROOT, template_jobs
from tests.support.gitlab import JOB_TOKEN, PROJECT, TOKEN, FakeGitLab
from tests.support.gitlab_project import GitLabProject
from tests.support.project import java
from tests.support.repo import RepoBuilder

JOBS = yaml.safe_load(template_jobs(project="tools/faultcast"))
SCRIPT = "\n".join(JOBS[".faultcast"]["script"])
SHADOWS = dict.fromkeys(["faultcast/__init__.py", "json.py"], "raise SystemExit('it ran')")
NOWHERE = "http://127.0.0.1:1"


def test_the_script_gives_a_note_a_report_and_the_gates_status(project, repo, tmp_path):
    """The server asks for the runner's certificate, and git reaches it only by `clone_url`."""
    copy, machine = tmp_path / "copy", {"RUNNER_TOOL_CACHE": str(tmp_path), "PIP_NO_INDEX": "1"}
    copy_source(copy)
    RepoBuilder(copy).commit("Copy Faultcast")
    lend_our_packages(replace(Environment.for_scoring(machine), source=copy))
    write_certificate(certificate := tmp_path / "acme.pem")
    files = {"CA": certificate, "CERT": certificate, "KEY": certificate.with_suffix(".key")}
    machine |= {f"CI_SERVER_TLS_{name}_FILE": str(path) for name, path in files.items()}
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH, cafile=certificate)
    tls.load_cert_chain(certificate, files["KEY"])
    tls.verify_mode = ssl.CERT_REQUIRED

    shared, own = JOBS[".faultcast"], JOBS["faultcast"]
    with FakeGitLab(tls) as gitlab:
        gitlab.git_dirs["tools/faultcast"] = copy / ".git"
        project = GitLabProject(repo, gitlab, tmp_path)
        pipeline = project.open({"src/Cart.java": java("Cart", 30)} | SHADOWS)
        environ = project.job(pipeline) | machine | shared["variables"] | own["variables"]
        environ |= {"CI_SERVER_URL": NOWHERE, "CI_REPOSITORY_URL": f"{NOWHERE}/{PROJECT}.git"}
        workspace = Path(environ["CI_PROJECT_DIR"])
        clone_url = gitlab.url.replace("://", f"://gitlab-ci-token:{JOB_TOKEN}@")
        run_git(workspace, "remote", "add", "origin", f"{clone_url}/{PROJECT}.git")
        done = run_shell(SCRIPT, workspace, environ | {"FAULTCAST_FAIL_ABOVE": "0"})
    assert (done.returncode, len(gitlab.notes)) == (1, 1), done.stdout
    assert TOKEN not in done.stdout and JOB_TOKEN not in done.stdout
    findings = json.loads((workspace / own["artifacts"]["reports"]["codequality"]).read_bytes())
    report = json.loads((workspace / RESULTS / "report.json").read_bytes())
    assert len(findings) == len(report["checks"])


def test_a_private_copy_is_read_with_its_own_token(project, gitlab, tmp_path):
    """The job's token has only the rights of whoever started the pipeline."""
    copy = RepoBuilder(tmp_path / "copy")
    copy.commit("Copy Faultcast", {"run": "echo It ran"})
    gitlab.git_dirs["tools/faultcast"] = copy.path / ".git"
    environ = project.job(project.on_branch("push")) | {"CI_JOB_TOKEN": "of an outsider"}
    workspace = Path(environ["CI_PROJECT_DIR"])
    (workspace / RESULTS).mkdir()
    refused = run_shell(SCRIPT, workspace, environ)
    assert refused.returncode and not (workspace / RESULTS).exists()  # no older job's files stay
    done = run_shell(SCRIPT, workspace, environ | {"FAULTCAST_READ_TOKEN": TOKEN})
    assert (done.returncode, done.stdout) == (0, "It ran\n")


def test_retraining_keeps_its_results_even_when_it_fails():
    artifacts = JOBS[RETRAINING_JOB]["artifacts"]
    assert (artifacts["paths"], artifacts["when"]) == ([f"{RESULTS}/"], "always")


def test_the_page_lists_every_variable():
    page = (ROOT / "docs/gitlab.md").read_text("utf-8")
    assert [
        name for name in Options.model_fields if f"`FAULTCAST_{name.upper()}`" not in page
    ] == []
