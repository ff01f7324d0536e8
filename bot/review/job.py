"""What one run works with, on any forge."""

from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar

from faultcast.bot.review.options import Options
from faultcast.mining.git.fetch import ScratchClone


@dataclass(frozen=True)
class Job:
    how_to_allow_fetching: ClassVar[str]

    options: Options
    clone: ScratchClone
    workspace: Path  # it may hold a checkout, of the change too
    commit: str  # where the pipeline runs
    scratch: Path  # deleted when the run ends
    results: Path  # left for later steps
