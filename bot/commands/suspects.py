"""`faultcast suspects`: which change since a good commit caused a failure."""

from pathlib import Path

import click
import numpy as np

from faultcast.bot.commands.past_changes import all_checks, as_of, score_changes
from faultcast.bot.commands.score import Scoring
from faultcast.bot.report.forecast.build import cited
from faultcast.bot.report.suspects.build import checks_at_place, reasons_for
from faultcast.bot.report.suspects.schema import SHOWN, NextTest, Suspect, Suspects
from faultcast.bot.workspace.model_choice import model_folder
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import Repository, open_repository
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.suspects.ties import find_ties
from faultcast.models.scoring.suspects import (
    chances,
    next_to_test,
    read_candidates,
    suspect_features,
)
from faultcast.models.storage.loading import load_model

MAX_CHANGES = 5000
MAX_EVIDENCE = 2_000_000  # characters


def find_suspects(
    repo: Path,
    good: str,
    bad: str | None,
    evidence: str,
    model: Path | None,
    use_cache: bool = False,
) -> Suspects:
    """`evidence` is any text about the failure. If it is empty, the changes' risks decide."""
    evidence = _plain(evidence)
    with open_repository(repo) as repository:
        good_commit, bad_commit = repository.resolve(good), repository.resolve(bad or "HEAD")
        changes = _changes_between(repository, good_commit, bad_commit)
        scoring = Scoring(repository, load_model(model_folder(repository, model, use_cache)))
        cursor = scoring.cursor_at(bad_commit)
        candidates = read_candidates(cursor, changes)
        ties = find_ties(cursor.view(bad_commit), candidates, evidence)
        scoring.save()
        chance = chances(suspect_features(candidates, ties))
        order = np.lexsort((-np.arange(len(chance)), -chance)).tolist()
        shown = [candidates[at].change for at in sorted(order[:SHOWN], reverse=True)]
        reports, suspects = score_changes(scoring, shown), []
        for place, at in enumerate(order):
            change = candidates[at].change
            checks = checks_at_place(all_checks(reports.get(change.commit)), ties, at)
            suspects.append(
                Suspect(
                    **dict(cited(change)),
                    chance=chance[at],
                    reasons=reasons_for(candidates[at], ties, at, in_full=place < SHOWN),
                    checks=as_of(repository, checks, change.commit, bad_commit),
                )
            )
    split = next_to_test(changes, {suspect.commit: suspect.chance for suspect in suspects})
    return Suspects(
        good=good_commit,
        bad=bad_commit,
        has_evidence=bool(evidence.strip()),
        frames=len(ties.frames),
        is_evidence_used=bool(ties.frames or ties.word_weights or any(ties.named_tests)),
        changes=suspects,
        next=NextTest(commit=split[0], chance=split[1]) if split else None,
    )


def _plain(evidence: str) -> str:
    """Without the colours of a terminal or of a CI log."""
    if len(evidence) > MAX_EVIDENCE:
        raise FaultcastError(
            f"The evidence is longer than {MAX_EVIDENCE:,} characters. Give only the part about "
            "the failure, such as the stack trace."
        )
    if "\0" in evidence[:8]:
        raise FaultcastError("The evidence is not UTF-8 text. Save it as UTF-8 text.")
    return click.unstyle(evidence)


def _changes_between(repository: Repository, good: str, bad: str) -> list[Change]:
    if not repository.merge_bases(good, bad):
        raise FaultcastError(
            f"{good[:7]} and {bad[:7]} share no history. In a shallow clone, run "
            "`git fetch --unshallow` first."
        )
    changes = walk_changes(repository, bad, good)
    if all(change.joins for change in changes):
        raise FaultcastError(
            f"The good commit {good[:7]} already holds every change of the bad one, {bad[:7]}. "
            "Name the last commit that worked with --good, and one that fails with --bad."
        )
    if len(changes) > MAX_CHANGES:
        raise FaultcastError(
            f"{len(changes):,} changes came after {good[:7]}, and the limit is {MAX_CHANGES:,}. "
            "Name a later commit with --good, or take a few steps of `git bisect` first."
        )
    return changes
