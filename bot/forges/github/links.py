"""The addresses of files, commits and comments on GitHub, and on Gitea and Forgejo."""

import hashlib
from urllib.parse import quote

from msgspec import Struct

from faultcast.bot.report.schema import Check, Hotspot, Place


class GitHubLinks(Struct, frozen=True):
    repository_url: str
    head: str
    pull_number: int | None = None
    is_gitea: bool = False

    def commit(self, commit: str) -> str:
        return f"{self.repository_url}/commit/{commit}"

    def comment(self, comment_id: int) -> str:
        return f"{self._pull}#issuecomment-{comment_id}"

    def file(self, path: str, hotspot: Hotspot | Check | None = None) -> str:
        """The file in the pull request's diff or, without a pull request, as it is at the head."""
        if self.pull_number is None:
            return self._at_head(path, hotspot)
        if self.is_gitea:
            anchor = hashlib.sha1(path.encode(), usedforsecurity=False).hexdigest()
            span = f"R{hotspot.start}" if hotspot else ""
        else:
            anchor = hashlib.sha256(path.encode()).hexdigest()
            span = f"R{hotspot.start}-R{hotspot.end}" if hotspot else ""
        return f"{self._pull}/files#diff-{anchor}{span}"

    def unchanged(self, place: Place) -> str:
        return self._at_head(place.path, place)

    @property
    def _pull(self) -> str:
        return f"{self.repository_url}/{'pulls' if self.is_gitea else 'pull'}/{self.pull_number}"

    def _at_head(self, path: str, lines: Hotspot | Check | Place | None) -> str:
        view = "src/commit" if self.is_gitea else "blob"
        span = f"#L{lines.start}-L{lines.end}" if lines else ""
        return f"{self.repository_url}/{view}/{self.head}/{quote(path)}{span}"
