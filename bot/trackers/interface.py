"""What mining needs from a tracker."""

from typing import Protocol

from faultcast.mining.fixes.reports import BugReports


class Tracker(Protocol):
    def read(self) -> BugReports:
        """Read every issue. A feature request matters too: it shows that "Fixes #12" is no fix."""
