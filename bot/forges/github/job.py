"""Everything that one run of the action works with, built once."""

from dataclasses import dataclass
from pathlib import Path

from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.bot.forges.github.environment import Context, Inputs
from faultcast.bot.forges.github.runner import Runner


@dataclass(frozen=True)
class Job:
    context: Context
    inputs: Inputs
    runner: Runner
    api: RepositoryApi
    default_branch: str
    scratch: Path  # deleted when the action ends
    results: Path  # kept for later steps
