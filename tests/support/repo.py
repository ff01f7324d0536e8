"""Builds real git repositories for tests."""

import os

from faultcast.mining.git.process import run_git

START = 1_500_000_000
DAY = 86_400


class RepoBuilder:
    """A work tree whose every commit is one day later than the last."""

    def __init__(self, path, *init_options, branch="main"):
        self.path = path
        self.time = START
        path.mkdir(parents=True, exist_ok=True)
        self.git("init", "-q", "-b", branch, *init_options)

    def git(self, *arguments, author="dev"):
        env = {}
        for role in ("AUTHOR", "COMMITTER"):
            env[f"GIT_{role}_NAME"] = author
            env[f"GIT_{role}_EMAIL"] = f"{author}@example.com"
            env[f"GIT_{role}_DATE"] = f"@{self.time} +0000"
        return os.fsdecode(run_git(self.path, *arguments, env=env)).strip()

    def commit(self, message, files=None, *, author="dev", days=1):
        """Commit `files`, a map from path to text, bytes, or None to delete. Returns the id."""
        for name, content in (files or {}).items():
            target = self.path / name
            if content is None:
                target.unlink()
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                target.write_bytes(content.encode() if isinstance(content, str) else content)
        self.time += int(days * DAY)
        self.git("add", "-A")
        empty = ("--allow-empty", "--allow-empty-message")
        self.git("commit", "-q", *empty, "-m", message, author=author)
        return self.git("rev-parse", "HEAD")

    def merge(self, *branches, message="Merge"):
        self.time += DAY
        self.git("merge", "-q", "--no-ff", "-m", message, *branches)
        return self.git("rev-parse", "HEAD")
