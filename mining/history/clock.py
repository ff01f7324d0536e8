"""A clock for the history that never runs backwards and never looks ahead."""

from msgspec import Struct

from faultcast.mining.git.records import Change
from faultcast.mining.support.times import DAY, YEAR

_SUSPECT_JUMP = 400 * DAY
_LONGEST_PAUSE = 3 * YEAR  # a longer one counts as this long


class Clock(Struct, frozen=True):
    """Measures time from commit dates. A long jump counts only once a second date confirms it."""

    elapsed: int = 0  # seconds since the first change
    believed: int | None = None  # the latest date that is trusted
    previous: int = 0  # the date of the last change

    def after(self, change: Change) -> "Clock":
        """The clock after a change. An old change from a side branch does not move it."""
        is_late = change.depth and self.believed is not None and change.time < self.believed
        return self if is_late else self.tick(change.time)

    def tick(self, date: int) -> "Clock":
        if self.believed is None:
            return Clock(0, date, date)
        step = date - self.believed
        if abs(step) <= _SUSPECT_JUMP:
            return Clock(self.elapsed + max(step, 0), max(date, self.believed), date)
        if step > 0 and self.previous - self.believed > _SUSPECT_JUMP:
            agreed = min(date, self.previous)
            return Clock(self.elapsed + min(agreed - self.believed, _LONGEST_PAUSE), agreed, date)
        if step < 0 and self.believed - self.previous > _SUSPECT_JUMP:
            return Clock(self.elapsed, date, date)
        return Clock(self.elapsed, self.believed, date)
