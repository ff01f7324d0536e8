"""Finds artifacts, such as the models that the default branch published, and unpacks them."""

import hashlib
import tempfile
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import requests
from github import GithubException

from faultcast.bot.clients.github import TIMEOUT_SECONDS
from faultcast.bot.forges.github.api.repository import RepositoryApi, patiently
from faultcast.bot.forges.github.triggers import TRUSTED_EVENTS
from faultcast.bot.report.schema import Record
from faultcast.bot.review.archives import ArtifactError, receive, unpack

ARTIFACT_NAME = "faultcast-model"
MAX_LISTED = 1_000


class ArtifactRun(Record):
    id: int
    repository_id: int
    head_repository_id: int | None = None
    head_branch: str | None = None


class Artifact(Record):
    id: int
    size_in_bytes: int
    expired: bool
    digest: str | None = None
    workflow_run: ArtifactRun | None = None


def artifacts_named(api: RepositoryApi, name: str) -> list[Artifact]:
    """The artifacts of that name from any run, a fork's too: newest first, expired ones last."""
    listed = patiently(lambda: list(islice(api.repository.get_artifacts(name), MAX_LISTED)))
    artifacts = [Artifact.model_validate(artifact.raw_data) for artifact in listed]
    return sorted(artifacts, key=lambda artifact: (artifact.expired, -artifact.id))


def trusted_artifacts(api: RepositoryApi, default_branch: str) -> Iterator[Artifact]:
    """The models that the default branch's own runs have published."""
    for artifact in artifacts_named(api, ARTIFACT_NAME):
        run = artifact.workflow_run
        if (
            run is not None
            and run.head_repository_id == run.repository_id
            and run.head_branch == default_branch
            and api.get(f"/actions/runs/{run.id}")["event"] in TRUSTED_EVENTS
        ):
            yield artifact


def download(api: RepositoryApi, artifact: Artifact, out: Path, max_bytes: int) -> None:
    if artifact.expired:
        raise ArtifactError("it has expired")
    if artifact.digest is None:
        raise ArtifactError("it has no digest to check")
    if artifact.size_in_bytes > max_bytes:
        raise ArtifactError("it is too large")
    with tempfile.TemporaryFile() as archive:
        patiently(lambda: _receive(api, artifact, archive, max_bytes))
        if artifact.digest != f"sha256:{hashlib.file_digest(archive, 'sha256').hexdigest()}":
            raise ArtifactError("it does not match its digest")
        unpack(archive, out, max_bytes)


def _receive(api: RepositoryApi, artifact: Artifact, archive: IO[bytes], max_bytes: int) -> None:
    address = f"/repos/{api.name}/actions/artifacts/{artifact.id}/zip"
    try:
        headers, _ = api.client.requester.requestJsonAndCheck("GET", address)
    except GithubException as error:
        if error.status == 410:
            raise ArtifactError("it has expired") from error
        raise
    # The storage is another host, and its address is signed for one minute: no token goes there.
    reply = requests.get(headers["location"], stream=True, timeout=TIMEOUT_SECONDS)
    receive(reply, archive, max_bytes)
