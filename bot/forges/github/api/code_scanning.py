"""Uploads SARIF to code scanning."""

import base64
import gzip

from faultcast.bot.forges.github.api.repository import RepositoryApi


def upload_sarif(api: RepositoryApi, sarif: bytes, commit: str, ref: str) -> None:
    packed = base64.b64encode(gzip.compress(sarif)).decode()
    body = {"commit_sha": commit, "ref": ref, "sarif": packed, "tool_name": "Faultcast"}
    api.send("POST", "/code-scanning/sarifs", body)
