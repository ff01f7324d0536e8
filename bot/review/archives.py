"""Receives and unpacks a published model, within limits."""

import re
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import IO

import requests

from faultcast.mining.support.errors import FaultcastError

MAX_MEMBERS = 200
MEMBER_NAME = re.compile(r"\w[\w.-]*(/\w[\w.-]*)?")  # one level of folders, nothing hidden


class ArtifactError(FaultcastError):
    """The artifact cannot be used."""


def receive(reply: requests.Response, archive: IO[bytes], max_bytes: int) -> None:
    archive.seek(0)
    archive.truncate()
    with reply:
        reply.raise_for_status()
        for chunk in reply.iter_content(1 << 20):
            archive.write(chunk)
            if archive.tell() > max_bytes:
                raise ArtifactError("it is too large")
    archive.seek(0)


def unpack(archive: IO[bytes], out: Path, max_bytes: int, prefix: str = "") -> None:
    """Write the members whose names start with `prefix` to `out`, without it."""
    try:
        with zipfile.ZipFile(archive) as bundle:
            members = {
                member.filename.removeprefix(prefix): member
                for member in bundle.infolist()
                if member.filename.startswith(prefix) and not member.is_dir()
            }
            size = sum(member.file_size for member in members.values())
            if len(members) > MAX_MEMBERS or size > max_bytes:
                raise ArtifactError("it is too large")
            if not all(map(MEMBER_NAME.fullmatch, members)):
                raise ArtifactError("it holds files that no model has")
            for name, member in members.items():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                with bundle.open(member) as packed, (out / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError) as error:
        raise ArtifactError("it cannot be unpacked") from error
