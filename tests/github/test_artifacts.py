import pytest

from faultcast.bot.forges.github.api.artifacts import download, trusted_artifacts
from faultcast.bot.review.archives import ArtifactError
from tests.support.github import Fault, zipped

FILES = {"manifest.json": b"{}", "ldfr/": b"", "ldfr/weights.npz": b"numbers"}
MODEL = zipped(FILES)


def fetch_newest(api, out):
    download(api, next(trusted_artifacts(api, "main")), out, max_bytes=10_000)


def test_only_the_default_branchs_own_runs_are_trusted_newest_first(api, github):
    good = [github.add_artifact(MODEL, event=e) for e in ("push", "workflow_dispatch", "schedule")]
    expired = github.add_artifact(MODEL, expired=True)
    github.add_artifact(MODEL, branch="topic", event="push")
    github.add_artifact(MODEL, workflow_run=None)
    github.add_artifact(MODEL, name="coverage")
    for event in ("pull_request", "pull_request_target", "workflow_run", "issue_comment"):
        github.add_artifact(MODEL, event=event)
    assert [a.id for a in trusted_artifacts(api, "main")] == [*reversed(good), expired]


def test_a_forks_artifacts_hide_nothing_and_cost_no_requests(api, github):
    for _ in range(120):
        github.add_artifact(MODEL, fork=True, event="push")
    ours = github.add_artifact(MODEL)
    github.add_artifact(MODEL, fork=True, event="pull_request")
    assert [artifact.id for artifact in trusted_artifacts(api, "main")] == [ours]
    assert github.count("GET", "/runs/{run_id}") == 1


def test_a_download_asks_for_a_new_address_and_sends_no_token_there(api, github, tmp_path):
    github.add_artifact(MODEL)
    github.faults.append(Fault("GET", "/storage", 503))
    fetch_newest(api, tmp_path)
    assert (tmp_path / "ldfr/weights.npz").read_bytes() == b"numbers"
    assert github.storage_logins == [None, None]
    assert github.count("GET", "{archive_format}") == 2


@pytest.mark.parametrize(
    ("archive", "fields", "cause"),
    [
        (MODEL, {"digest": "sha256:" + "0" * 64}, "does not match its digest"),
        (MODEL, {"digest": None}, "no digest"),
        (MODEL, {"expired": True}, "expired"),
        (MODEL, {"size_in_bytes": 10_001}, "too large"),
        (b"x" * 10_001, {"size_in_bytes": 1}, "too large"),
        (zipped({"a.npz": bytes(10_001)}), {}, "too large"),
        (MODEL[:-30], {}, "cannot be unpacked"),
        *[
            (zipped({name: b""}), {}, "files that no model has")
            for name in ("../a", "/a", "a/b/c", ".hidden", "a/../b", "a\\b")
        ],
    ],
    ids=lambda value: "zip" if isinstance(value, bytes) else None,
)
def test_a_bad_artifact_is_refused_unopened(api, github, tmp_path, archive, fields, cause):
    github.add_artifact(archive, **fields)
    with pytest.raises(ArtifactError, match=cause):
        fetch_newest(api, tmp_path / "model")
    assert not (tmp_path / "model").exists()


def test_an_artifact_may_expire_after_it_is_listed(api, github, tmp_path):
    github.add_artifact(MODEL)
    github.faults.append(Fault("GET", "{archive_format}", 410, "Gone"))
    with pytest.raises(ArtifactError, match="expired"):
        fetch_newest(api, tmp_path)
