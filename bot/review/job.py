"""What one run works with, on any forge."""

from pathlib import Path
from typing import ClassVar

from msgspec import Struct

from faultcast.bot.review.options import Options
from faultcast.mining.git.fetch import ScratchClone


class Job(Struct, frozen=True):
    how_to_allow_fetching: ClassVar[str]

    options: Options
    clone: ScratchClone
    workspace: Path  # it may hold a checkout, of the change too
    commit: str  # where the pipeline runs
    scratch: Path  # deleted when the run ends
    results: Path  # left for later steps
