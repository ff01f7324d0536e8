"""Tells action.yml what to restore from the Actions cache, and later what to save there.

A run's own scope wins over the default branch's, and unpacking an entry can write anywhere. So an
entry is restored only if the default branch made it and no nearer scope has one under its key.
This runs before anything is installed, so it needs only the standard library.
"""

import hashlib
import json
import os
import ssl
import sys
import time
import urllib.error
import urllib.request
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from urllib.parse import urlencode

from faultcast.bot.forges.github.triggers import is_training, is_trusted
from faultcast.bot.forges.install.environment import Environment
from faultcast.bot.forges.install.folders import SEAL_FILE, remove

OUR_KEYS = "faultcast-"
TIMEOUT_SECONDS = 10
FRESH_SECONDS = 2 * 86_400  # a copy for every push would evict the repository's other caches


@dataclass(frozen=True)
class Entry:
    key: str
    created: float


@dataclass(frozen=True)
class Caches:
    environ: Mapping[str, str]

    @property
    def default_branch(self) -> str:
        event = json.loads(Path(self.environ["GITHUB_EVENT_PATH"]).read_bytes())
        if self.environ["GITHUB_EVENT_NAME"] == "schedule":  # its event may name no repository
            return self.environ["GITHUB_REF"].removeprefix("refs/heads/")
        return str(event["repository"]["default_branch"])

    def trusted(self) -> list[Entry]:
        return self._list(f"refs/heads/{self.default_branch}", key=OUR_KEYS)[0]

    def nearer_keys(self) -> list[str]:
        """The keys in the other scopes that this run can read."""
        branches = [self.environ.get(f"GITHUB_{side}_REF") for side in ("BASE", "HEAD")]
        refs = {self.environ["GITHUB_REF"], *(f"refs/heads/{name}" for name in branches if name)}
        keys = []
        for ref in sorted(refs - {f"refs/heads/{self.default_branch}"}):
            entries, total = self._list(ref)
            if total > len(entries):
                raise ValueError("this branch has too many caches to check")
            keys += [entry.key.casefold() for entry in entries]
        return keys

    def _list(self, ref: str, **filters: str) -> tuple[list[Entry], int]:
        environ = self.environ
        query = urlencode({"ref": ref, "sort": "created_at", "per_page": 100, **filters})
        repository = f"{environ['GITHUB_API_URL']}/repos/{environ['GITHUB_REPOSITORY']}"
        request = urllib.request.Request(f"{repository}/actions/caches?{query}")
        request.add_unredirected_header("Authorization", f"Bearer {environ['GITHUB_TOKEN']}")
        request.add_header("X-GitHub-Api-Version", "2022-11-28")
        trust = ssl.create_default_context(cafile=environ.get("REQUESTS_CA_BUNDLE") or None)
        with urllib.request.urlopen(request, timeout=TIMEOUT_SECONDS, context=trust) as reply:
            page = json.load(reply)
        entries = [
            Entry(entry["key"], datetime.fromisoformat(entry["created_at"]).timestamp())
            for entry in page["actions_caches"]
        ]
        return entries, page["total_count"]


def choose_restores(environ: Mapping[str, str]) -> dict[str, str]:
    caches = Caches(environ)
    history = _history_folder(environ)
    environment = Environment.for_scoring(environ).folder
    remove(history)
    trusted = caches.trusted()
    nearer = caches.nearer_keys() if trusted else []

    def key_for(folder: Path) -> str:
        entry = _newest(trusted, folder)
        if entry is None or any(key.startswith(entry.key) for key in nearer):
            return ""
        return entry.key

    needs_environment = not is_training(environ) and not environment.exists()
    return {
        "environment-path": str(environment),
        "environment-key": key_for(environment) if needs_environment else "",
        "history-path": str(history),
        "history-key": key_for(history),
    }


def choose_saves(environ: Mapping[str, str]) -> dict[str, str]:
    caches = Caches(environ)
    history = _history_folder(environ)
    if not is_trusted(environ, caches.default_branch):
        return {}
    environment = Environment.for_scoring(environ)
    trusted = caches.trusted()
    run = f"{environ['GITHUB_RUN_ID']}-{environ.get('GITHUB_RUN_ATTEMPT', '1')}"
    keys = {}

    entry = _newest(trusted, environment.folder)
    sealed = environment.folder / SEAL_FILE
    if entry is None or (sealed.exists() and sealed.stat().st_mtime > entry.created):
        environment.install()  # retraining has used another
        environment.compile("faultcast.bot.forges.github.main")
        keys["environment-key"] = _prefix(environment.folder) + run

    entry = _newest(trusted, history)
    is_stale = entry is None or time.time() - entry.created > FRESH_SECONDS
    # A new release cannot use the old one's state, and only retraining reads the tracker.
    if is_stale or keys or is_training(environ) or environ["KEPT"] == "new":
        keys["history-key"] = _prefix(history) + run
    return keys


def _history_folder(environ: Mapping[str, str]) -> Path:
    """Where the history is kept. Every job uses this path, because the cache depends on it."""
    return Path(environ["RUNNER_TEMP"], "faultcast-kept")


def _prefix(folder: Path) -> str:
    """An entry can be restored only to the path that it was saved from."""
    name = folder.name.removeprefix(OUR_KEYS).partition("-")[0]
    return f"{OUR_KEYS}{name}-{hashlib.sha256(os.fsencode(folder)).hexdigest()[:16]}-"


def _newest(entries: list[Entry], folder: Path) -> Entry | None:
    matching = (entry for entry in entries if entry.key.startswith(_prefix(folder)))
    return max(matching, key=lambda entry: entry.created, default=None)


def _remedy(error: Exception) -> str:
    if not isinstance(error, urllib.error.HTTPError):
        return ""
    is_rate_limit = "Retry-After" in error.headers or error.headers["X-RateLimit-Remaining"] == "0"
    if error.code == 403 and not is_rate_limit:
        return "It needs the `actions: read` permission."
    return "This server does not list caches." if error.code == 404 else ""


def main() -> None:
    choose = {"restore": choose_restores, "save": choose_saves}[sys.argv[1]]
    try:
        outputs = choose(os.environ)
    except (OSError, ValueError, LookupError) as error:
        print(f"The cache is not used ({error}). {_remedy(error)}".rstrip())
        return
    with Path(os.environ["GITHUB_OUTPUT"]).open("a", encoding="utf-8") as file:
        file.writelines(f"{name}={value}\n" for name, value in outputs.items())


if __name__ == "__main__":
    main()
