"""GitHub's addresses for files and commits."""

import hashlib
from dataclasses import dataclass
from urllib.parse import quote

from faultcast.bot.report.schema import Check, Hotspot, Place


@dataclass(frozen=True)
class GitHubLinks:
    repository_url: str
    head: str
    pull_number: int | None = None

    def commit(self, commit: str) -> str:
        return f"{self.repository_url}/commit/{commit}"

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str:
        """The file in the pull request's diff or, without a pull request, as it is at the head."""
        if self.pull_number is None:
            return self._at_head(path, hotspot)
        anchor = hashlib.sha256(path.encode()).hexdigest()
        span = f"R{hotspot.start}-R{hotspot.end}" if hotspot else ""
        return f"{self.repository_url}/pull/{self.pull_number}/files#diff-{anchor}{span}"

    def unchanged(self, place: Place) -> str:
        return self._at_head(place.path, place)

    def _at_head(self, path: str, lines: Hotspot | Check | Place | None) -> str:
        span = f"#L{lines.start}-L{lines.end}" if lines else ""
        return f"{self.repository_url}/blob/{self.head}/{quote(path)}{span}"
