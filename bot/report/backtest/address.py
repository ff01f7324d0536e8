"""Where a repository's commits can be read on the web, and what the repository is called."""

import os
import re

from faultcast.mining.git.repository import Repository
from faultcast.mining.support.output import printable

# Only the named groups are kept, so a login never gets through. Over SSH a host may be an alias.
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?)://(?:.*@)?(?P<server>[\w.-]+(?::\d+)?)/"
    r"|(?:ssh://|git://)?(?:.*@)?(?P<host>github\.com|gitlab\.com|codeberg\.org)(?::\d+/|[:/]))"
    r"(?P<path>[\w.-]+(?:/[\w.-]+?)+?)(?:\.git)?/?",
    re.ASCII,
)


def web_address(repository: Repository) -> str | None:
    remote = repository.origin.remote_url()
    if not remote:  # a job's own clone names no remote
        on_github = f"{os.environ.get('GITHUB_SERVER_URL')}/{os.environ.get('GITHUB_REPOSITORY')}"
        remote = os.environ.get("CI_PROJECT_URL") or on_github
    if not (found := _REMOTE.fullmatch(remote)):
        return None
    return f"{found['scheme'] or 'https'}://{found['server'] or found['host']}/{found['path']}"


def folder_name(repository: Repository) -> str:
    """What to call a repository that has no address on the web."""
    folder = repository.git_dir.resolve()
    return printable((folder.parent if folder.name == ".git" else folder).name.removesuffix(".git"))
