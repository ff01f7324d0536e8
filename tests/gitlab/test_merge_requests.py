"""Which change is scored, with real git and the built-in model."""

import ssl
from pathlib import Path

import pytest

from faultcast.bot.forges.gitlab.main import run
from faultcast.mining.git.process import run_git
from faultcast.mining.support.errors import FaultcastError
from tests.support.certificates import write_certificate
from tests.support.github import Fault
from tests.support.gitlab import JOB_TOKEN, PROJECT, TOKEN, FakeGitLab
from tests.support.gitlab_project import GitLabProject
from tests.support.project import java

CART = {"src/Cart.java": java("Cart", 5)}
TAX = {"src/Tax.java": java("Tax", 4)}


@pytest.mark.parametrize("depth", [1, 0, None])
def test_any_checkout_gives_a_note(project, job, gitlab, depth):
    pipeline = project.open(CART)
    outcome = job(pipeline, depth)
    (body,) = gitlab.bodies()
    assert f"{gitlab.url}/{PROJECT}/-/commit/{pipeline['CI_COMMIT_SHA']}" in body
    assert (outcome.status, outcome.scored) == (0, ["src/Cart.java"])
    assert "Cart.java" in (outcome.results / "report.md").read_text("utf-8")


def test_a_merged_results_pipeline_scores_the_authors_commit(project, job, repo, gitlab):
    fork_point = project.open(CART)["CI_MERGE_REQUEST_DIFF_BASE_SHA"]
    repo.commit("Someone else's change", TAX)
    outcome = job(project.push(1, {"README.md": "New"}, kind="merged_result"), depth=1)
    head = gitlab.merge_requests[1]["sha"]
    assert (outcome.report["base"], outcome.report["head"]) == (fork_point, head)
    assert (outcome.scored, head in gitlab.bodies()[0]) == (["src/Cart.java"], True)


def test_a_merge_train_gets_no_note_and_no_gate(project, job, gitlab):
    outcome = job(project.open(CART, kind="merge_train"), fail_above="0")
    assert (outcome.status, outcome.scored, gitlab.notes) == (0, ["src/Cart.java"], [])


def test_settings_come_from_the_target_branch_as_it_is_now(project, job, repo):
    repo.git("branch", "release/1.x")
    pipeline = project.open(CART | TAX, target="release/1.x")
    repo.git("checkout", "-q", "release/1.x")
    repo.commit("Set up", {".faultcast.yml": "exclude: [src/Tax.java]"})
    assert job(pipeline).scored == ["src/Cart.java"]


def test_a_forks_pipeline_is_held_against_the_parent_and_reports_in_its_log(project, job, gitlab):
    outcome = job(project.open(CART, from_fork=True), depth=1, fail_above="0")
    assert (outcome.status, outcome.scored, gitlab.notes) == (1, ["src/Cart.java"], [])
    assert "Cart.java" in outcome.log and "run the pipeline in the parent project" in outcome.log


def test_a_fork_with_a_token_writes_to_the_parent(project, job, gitlab):
    job(project.open(CART, from_fork=True) | {"GITLAB_TOKEN": TOKEN})
    assert f"/{PROJECT}/-/commit/" in gitlab.bodies()[0]


def test_a_whole_checkout_is_enough_when_git_is_refused(project, job, gitlab):
    gitlab.faults.append(Fault("GET", "/git", 403, times=99))
    pipeline = project.open(CART, from_fork=True)
    whole = project.job(pipeline, depth=0)
    run_git(whole["CI_PROJECT_DIR"], "update-ref", "refs/remotes/origin/main", "HEAD")
    assert job(whole).scored == ["src/Cart.java"]
    outcome = job(pipeline, depth=1)
    assert (outcome.status, "GIT_DEPTH" in outcome.log, JOB_TOKEN in outcome.log) == (
        0,
        True,
        False,
    )


def test_a_merge_request_cannot_redirect_the_results(project, job, repo, tmp_path):
    (outside := tmp_path / "outside").mkdir()
    environ = project.job(project.open(CART))
    Path(environ["CI_PROJECT_DIR"], "faultcast-results").symlink_to(outside)
    assert (job(environ).scored, list(outside.iterdir())) == (["src/Cart.java"], [])


def test_a_branchs_pipeline_stands_in_for_its_merge_request(project, job, repo, gitlab):
    repo.git("branch", "release")
    repo.commit("Only on main", TAX)
    project.open(CART, target="release")
    forks = gitlab.merge_requests[1] | {"iid": 2, "source_project_id": 43, "created_at": "9"}
    gitlab.merge_requests[2] = forks
    outcome = job(project.on_branch("push", "topic-1"))
    assert outcome.report["base"] == repo.git("rev-parse", "release")
    assert [note["noteable_iid"] for note in gitlab.notes] == [1]


def test_the_gate_holds_for_a_branch_that_has_no_merge_request_yet(project, job, gitlab):
    project.open(CART)
    gitlab.merge_requests.clear()
    outcome = job(project.on_branch("push", "topic-1"), fail_above="0")
    assert (outcome.status, outcome.scored, gitlab.notes) == (1, ["src/Cart.java"], [])
    assert "no open merge request" in outcome.log


def test_a_release_gets_its_forecast_though_the_tracker_refuses(project, job, repo, gitlab):
    repo.commit(
        "Set up", {".faultcast.yml": f"tracker: {{jira: {{url: '{gitlab.url}', project: A}}}}"}
    )
    repo.git("tag", "v1.0")
    outcome = job(project.on_branch("push") | {"CI_COMMIT_BRANCH": "", "CI_COMMIT_TAG": "v1.0"})
    assert "Check JIRA_TOKEN" in outcome.log and "by commit messages alone" in outcome.log
    assert (outcome.results / "faultcast-forecast.html").is_file()


def test_the_default_branchs_pipeline_does_nothing(project, job, gitlab):
    outcome = job(project.on_branch("push"), fail_above="0")
    assert (outcome.status, "did nothing" in outcome.log, gitlab.asked) == (0, True, [])


def test_a_tag_pipeline_gets_the_view_since_the_last_release(project, job, repo, gitlab):
    repo.git("tag", "v1.0", "HEAD^")
    repo.git("tag", "v1.1")
    pipeline = project.on_branch("push") | {"CI_COMMIT_BRANCH": "", "CI_COMMIT_TAG": "v1.1"}
    outcome = job(pipeline, depth=1, fail_above="0")
    assert (outcome.status, "the one file changed since `v1.0`" in outcome.log) == (0, True)
    page = (outcome.results / "faultcast-forecast.html").read_text("utf-8")
    assert f"{gitlab.url}/{PROJECT}/commit/{pipeline['CI_COMMIT_SHA']}" in page
    gitlab.faults.append(Fault("GET", "/git", 403, times=99))
    assert job(pipeline, fail_above="0").status == 0


def test_outside_a_pipeline_it_says_so():
    with pytest.raises(FaultcastError, match="CI_PROJECT_ID is missing"):
        run({})


@pytest.mark.parametrize(("name", "status"), [("fail_above", 2), ("device", 0)])
def test_a_wrong_variable_is_named(project, job, name, status):
    outcome = job(project.open(CART), **{name: "40"})
    assert outcome.status == status
    assert f"The variable FAULTCAST_{name.upper()} cannot be '40'" in outcome.log


def test_a_server_with_its_own_certificate_authority(project, job, repo, tmp_path):
    write_certificate(authority := tmp_path / "acme.pem")
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(authority, authority.with_suffix(".key"))
    with FakeGitLab(tls) as secure:
        pipeline = GitLabProject(repo, secure, tmp_path).open(CART)
        assert "could not be fetched" in job(pipeline).log
        job(pipeline | {"CI_SERVER_TLS_CA_FILE": str(authority)})
        assert len(secure.notes) == 1
