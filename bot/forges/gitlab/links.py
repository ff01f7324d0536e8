"""GitLab's addresses for files and commits."""

import hashlib
from dataclasses import dataclass
from urllib.parse import quote

from faultcast.bot.report.schema import Check, Hotspot


@dataclass(frozen=True)
class GitLabLinks:
    project_url: str
    head: str
    iid: int

    def commit(self, commit: str) -> str:
        return f"{self.project_url}/-/commit/{commit}"

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str:
        """The file in the diff. Lines are shown at the head: the diff names them by both sides."""
        if hotspot:
            lines = f"#L{hotspot.start}-{hotspot.end}"
            return f"{self.project_url}/-/blob/{self.head}/{quote(path)}{lines}"
        anchor = hashlib.sha1(path.encode(), usedforsecurity=False).hexdigest()
        return f"{self.project_url}/-/merge_requests/{self.iid}/diffs#{anchor}"
