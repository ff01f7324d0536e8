"""Finds model artifacts that the default branch published, and unpacks them."""

import hashlib
import re
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import IO

import requests
from github import GithubException

from faultcast.bot.clients.github import TIMEOUT_SECONDS
from faultcast.bot.forges.github.api.repository import RepositoryApi, patiently
from faultcast.bot.report.schema import Record
from faultcast.mining.support.errors import FaultcastError

ARTIFACT_NAME = "faultcast-model"
TRUSTED_EVENTS = ("schedule", "workflow_dispatch", "push")
MAX_LISTED = 1_000
MAX_MEMBERS = 200
MEMBER_NAME = re.compile(r"\w[\w.-]*(/(\w[\w.-]*)?)?")  # one level of folders, nothing hidden


class ArtifactError(FaultcastError):
    """The artifact cannot be used."""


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


def trusted_artifacts(api: RepositoryApi, default_branch: str) -> Iterator[Artifact]:
    """Newest first, expired ones last. Any run can upload under our name, a fork's too."""
    listed = patiently(
        lambda: list(islice(api.repository.get_artifacts(ARTIFACT_NAME), MAX_LISTED))
    )
    artifacts = [Artifact.model_validate(artifact.raw_data) for artifact in listed]
    for artifact in sorted(artifacts, key=lambda artifact: (artifact.expired, -artifact.id)):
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
        archive.seek(0)
        if artifact.digest != f"sha256:{hashlib.file_digest(archive, 'sha256').hexdigest()}":
            raise ArtifactError("it does not match its digest")
        _unpack(archive, out, max_bytes)


def _receive(api: RepositoryApi, artifact: Artifact, archive: IO[bytes], max_bytes: int) -> None:
    address = f"/repos/{api.name}/actions/artifacts/{artifact.id}/zip"
    try:
        headers, _ = api.client.requester.requestJsonAndCheck("GET", address)
    except GithubException as error:
        if error.status == 410:
            raise ArtifactError("it has expired") from error
        raise
    archive.seek(0)
    archive.truncate()
    # The storage is another host, and its address is signed for one minute: no token goes there.
    with requests.get(headers["location"], stream=True, timeout=TIMEOUT_SECONDS) as reply:
        reply.raise_for_status()
        for chunk in reply.iter_content(1 << 20):
            archive.write(chunk)
            if archive.tell() > max_bytes:
                raise ArtifactError("it is too large")


def _unpack(archive: IO[bytes], out: Path, max_bytes: int) -> None:
    try:
        with zipfile.ZipFile(archive) as bundle:
            members = bundle.infolist()
            if len(members) > MAX_MEMBERS or sum(m.file_size for m in members) > max_bytes:
                raise ArtifactError("it is too large")
            if not all(MEMBER_NAME.fullmatch(member.filename) for member in members):
                raise ArtifactError("it holds files that no model has")
            bundle.extractall(out)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ArtifactError("it cannot be unpacked") from error
