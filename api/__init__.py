"""Faultcast tells reviewers what to check in a change, and which files to read first.

Each function does what the command of its name does; docs/api.md describes them. Progress goes to
the logger `faultcast`. Bad input and failures raise `FaultcastError`.
"""

from collections.abc import Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from faultcast.bot.batch.libraries import library_settings
from faultcast.bot.messages.errors import as_faultcast_error
from faultcast.mining.support.errors import FaultcastError

if TYPE_CHECKING:
    from faultcast.bot.report.forecast.schema import Forecast, Story
    from faultcast.bot.report.schema import Report
    from faultcast.bot.report.suspects.schema import Suspects
    from faultcast.bot.workspace.opening import Source
    from faultcast.models.backtest.summary import BacktestSummary
    from faultcast.models.storage.manifest import Manifest

__all__ = [
    "FaultcastError",
    "backtest",
    "explain",
    "forecast",
    "mine",
    "score",
    "suspects",
    "train",
    "verify",
]

_Path = str | PathLike[str]


def score(
    repo: _Path = ".",
    *,
    base: str | None = None,
    head: str | None = None,
    model: _Path | None = None,
    staged: bool = False,
    coverage: _Path | Sequence[_Path] = (),
) -> "Report":
    """Score the change from the merge base of `base` and `head` up to `head`.

    With no `head`, the working tree counts too, or with `staged` the index.
    """
    with as_faultcast_error():
        from faultcast.bot.commands.score import score_range

        return score_range(
            Path(repo),
            base,
            head,
            _optional(model),
            use_cache=True,
            staged=staged,
            coverage=_paths(coverage),
        )


def verify(
    repo: _Path = ".",
    *,
    command: Sequence[_Path],
    base: str | None = None,
    head: str | None = None,
    model: _Path | None = None,
    staged: bool = False,
    budget: float = 5.0,
    coverage: _Path | Sequence[_Path] = (),
) -> "Report":
    """Score the change, undo each edit in a scratch copy, and see whether `command` then fails.

    This runs the change's code. `command` is a list of words, and `budget` is in minutes.
    """
    if isinstance(command, str):
        raise FaultcastError('Give the test command as a list of words, such as ["pytest", "-q"].')
    with as_faultcast_error():
        from faultcast.bot.commands.verify import verify_range

        return verify_range(
            Path(repo),
            base,
            head,
            _optional(model),
            [fspath(word) for word in command],
            budget=budget,
            coverage=_paths(coverage),
            use_cache=True,
            staged=staged,
        )


def forecast(
    repo: _Path = ".",
    *,
    at: str | None = None,
    since: str | None = None,
    model: _Path | None = None,
    issues: _Path | None = None,
    fixes: _Path | None = None,
) -> "Forecast":
    """Rank every production file at `at` by the chance that a fix touches it within a year."""
    with as_faultcast_error(), library_settings():
        from faultcast.bot.commands.forecast import forecast_repository

        return forecast_repository(
            _source(repo, at, issues, fixes), since, _optional(model), use_cache=True
        )


def explain(
    path: _Path,
    *,
    repo: _Path = ".",
    at: str | None = None,
    since: str | None = None,
    model: _Path | None = None,
    issues: _Path | None = None,
    fixes: _Path | None = None,
) -> "Story":
    """Tell the story of the file at `path`, or of a function if it ends with `:LINE`.

    Without `at`, that is the story up to HEAD, and the line counts as the file stands on disk.
    """
    with as_faultcast_error(), library_settings():
        from faultcast.bot.commands.explain import explain_place

        return explain_place(
            _source(repo, at, issues, fixes),
            fspath(path),
            _optional(model),
            use_cache=True,
            since=since,
        )


def suspects(
    repo: _Path = ".",
    *,
    good: str,
    bad: str | None = None,
    evidence: _Path = "",
    model: _Path | None = None,
) -> "Suspects":
    """Rank the changes after `good` by the chance that each caused the failure seen at `bad`.

    `evidence` is the text of a stack trace, a test or a bug report, or a `Path` to such a file.
    """
    with as_faultcast_error():
        from faultcast.bot.commands.suspects import find_suspects
        from faultcast.mining.support.userfiles import read_text

        text = evidence if isinstance(evidence, str) else read_text(Path(evidence))
        return find_suspects(Path(repo), good, bad, text, _optional(model), use_cache=True)


def mine(
    repo: _Path = ".",
    *,
    out: _Path,
    until: str | None = None,
    issues: _Path | None = None,
    fixes: _Path | None = None,
    pydriller: bool = False,
) -> None:
    """Write the history's fixes, SZZ links, versions, metrics and sources as tables in `out`."""
    with as_faultcast_error(), library_settings():
        from faultcast.bot.commands.mine import mine_repository

        mine_repository(_source(repo, until, issues, fixes), Path(out), pydriller)


def train(
    repo: _Path = ".",
    *,
    out: _Path | None = None,
    until: str | None = None,
    issues: _Path | None = None,
    fixes: _Path | None = None,
    profile: Literal["compact", "full"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    budget: float | None = None,
    seed: int = 0,
    start_from: _Path | None = None,
) -> "Manifest":
    """Fit a model to the history. Without `out`, it goes where `score` finds it."""
    with as_faultcast_error(), library_settings():
        from faultcast.bot.commands.train import train_repository
        from faultcast.models.training.options import TrainOptions

        options = TrainOptions(profile, device, budget, seed, _optional(start_from))
        return train_repository(_source(repo, until, issues, fixes), _optional(out), options)


def backtest(
    repo: _Path = ".",
    *,
    out: _Path,
    cut: str | None = None,
    issues: _Path | None = None,
    fixes: _Path | None = None,
    profile: Literal["compact", "full"] | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    budget: float | None = None,
    seed: int = 0,
    start_from: _Path | None = None,
) -> "BacktestSummary":
    """Train up to `cut`, score every later change, and write the report in `out`."""
    with as_faultcast_error(), library_settings():
        from faultcast.bot.commands.backtest import backtest_repository
        from faultcast.models.training.options import TrainOptions

        options = TrainOptions(profile, device, budget, seed, _optional(start_from))
        return backtest_repository(_source(repo, cut, issues, fixes), Path(out), options)


def _source(repo: _Path, until: str | None, issues: _Path | None, fixes: _Path | None) -> "Source":
    from faultcast.bot.workspace.opening import Source

    return Source(Path(repo), until, _optional(issues), _optional(fixes), is_workflows_own=False)


def _paths(paths: _Path | Sequence[_Path]) -> list[Path]:
    return [Path(paths)] if isinstance(paths, str | PathLike) else [Path(path) for path in paths]


def _optional(path: _Path | None) -> Path | None:
    return None if path is None else Path(path)
