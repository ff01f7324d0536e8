"""GitLab's addresses for files and commits."""

import hashlib
from urllib.parse import quote

from msgspec import Struct

from faultcast.bot.report.schema import Check, Hotspot, Place


class GitLabLinks(Struct, frozen=True):
    project_url: str
    head: str
    iid: int | None

    def commit(self, commit: str) -> str:
        return f"{self.project_url}/-/commit/{commit}"

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str:
        """The file in the diff, or its lines at the head, since a diff's anchors need old lines."""
        if hotspot or self.iid is None:
            return self._at_head(path, hotspot)
        anchor = hashlib.sha1(path.encode(), usedforsecurity=False).hexdigest()
        return f"{self.project_url}/-/merge_requests/{self.iid}/diffs#{anchor}"

    def unchanged(self, place: Place) -> str:
        return self._at_head(place.path, place)

    def _at_head(self, path: str, lines: Hotspot | Check | Place | None) -> str:
        span = f"#L{lines.start}-{lines.end}" if lines else ""
        return f"{self.project_url}/-/blob/{self.head}/{quote(path)}{span}"
