"""Everything that one run of the action works with, built once."""

from dataclasses import dataclass
from pathlib import Path

from bot.action.environment import Context, Inputs
from bot.action.runner import Runner
from bot.github.repository import RepositoryApi


@dataclass(frozen=True)
class Job:
    context: Context
    inputs: Inputs
    runner: Runner
    api: RepositoryApi
    default_branch: str
    scratch: Path  # deleted when the action ends
    results: Path  # kept for later steps
