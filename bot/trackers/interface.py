"""What mining needs from a tracker."""

from typing import Protocol

from faultcast.mining.fixes.reports import BugReports


class Tracker(Protocol):
    def read(self) -> BugReports:
        """Every issue, bug or not, since a feature request tells that "Fixes #12" is no fix."""
