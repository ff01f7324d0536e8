"""Ada4DP on the statements that an edit removes and writes, against windows of the changed file.

python -m benchmarks.ada4dp.statements CLONE... --out DIR

DIR holds the backtests of `benchmarks.ranking`, which give the rows to judge.
"""

from pathlib import Path

import click
import numpy as np
import torch

from benchmarks.markdown import table
from benchmarks.ranking.votes import JudgedRows
from benchmarks.timing import FOLDER
from faultcast.bot.commands.backtest import SUMMARY_FILE
from faultcast.bot.workspace.opening import Source, open_workspace
from faultcast.mining.dataset.building import build_dataset
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.lines.edits import FileEdit
from faultcast.models.backtest.summary import BacktestSummary
from faultcast.models.scorers.ada4dp.config import plan
from faultcast.models.scorers.ada4dp.training import train
from faultcast.models.storage.folders import BUILTIN
from faultcast.models.storage.loading import load_model
from faultcast.models.storage.parts import FORECASTER_FILE
from faultcast.models.training.labels import labels_at
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from faultcast.syntax.languages.source import Tokens

_MINUTES, _VALIDATION_SHARE, _SETTLED_WEIGHT = 0.3, 0.15, 0.5


def changed_words(edit: FileEdit) -> Tokens:
    """Ada4DP's words in the removed lines, then in the new ones, each part after a marker."""
    words: list[str] = []
    for marker, file, lines in (("-", edit.before, edit.removed), ("+", edit.after, edit.written)):
        if wanted := {line + 1 for line, _ in lines}:
            tokens = file.tokens()
            placed = zip(tokens.words, tokens.lines, strict=True)
            words += [marker, *(word for word, line in placed if line in wanted)]
    return Tokens(tuple(words), (1,) * len(words))


def statement_scores(clone: Path, cut: str, rows: list[dict[str, str]]) -> np.ndarray:
    """Train on the edits up to the cut, with the labels as they stood then, and score the rows."""
    with open_workspace(Source(clone)) as opened:
        repository = opened.repository
        dataset = build_dataset(repository, opened.until, opened.options)
        commits = [change.commit for change in dataset.changes]
        labels = labels_at(dataset, commits.index(cut))
        labels = labels.where(labels.weights >= _SETTLED_WEIGHT)
        made_in = dataset.history.edits.change
        earlier = [(commits[made_in[edit]], dataset.paths[edit]) for edit in labels.edits]
        later = [(row["commit"], row["path"]) for row in rows]
        wanted = {commit for commit, _ in earlier + later}
        changes = [change for change in dataset.changes if change.commit in wanted]
        rules = read_rules(repository, opened.until, opened.options.scope)
        reader = ChangeReader(repository, History(), rules)
        pairs = [(change.commit, change.parent) for change in changes]
        words = {
            (traced.change.commit, edit.patch.path): changed_words(edit)
            for traced in map(reader.read, changes, stream_patches(repository, pairs, SOURCE_GLOBS))
            for edit in traced.edits
        }
    known, judged = ([words.get(key, Tokens((), ())) for key in own] for own in (earlier, later))
    validation = np.arange(len(known)) >= (1 - _VALIDATION_SHARE) * len(known)
    start = load_model(BUILTIN).parts_with(FORECASTER_FILE).folder
    config = plan("compact", _MINUTES, "cpu")
    return train(known, labels.defective, validation, (), config, "cpu", None, start).predict(
        judged
    )


@click.command()
@click.argument("clones", type=FOLDER, nargs=-1, required=True)
@click.option("--out", required=True, type=FOLDER)
def main(clones: tuple[Path, ...], out: Path) -> None:
    torch.set_num_threads(1)
    found = []
    for clone in clones:
        results = out / clone.name / "results"
        cut = BacktestSummary.model_validate_json((results / SUMMARY_FILE).read_bytes()).cut.id
        judged = JudgedRows(results)
        scores = statement_scores(clone, cut, judged.rows)
        windows = judged.auc(judged.column("ada4dp")), judged.gain_of("ada4dp")
        found.append([clone.name, *windows, judged.auc(scores), judged.gain(scores)])
    header = ["Repository", "Windows: AUC", "Gain", "Changed statements: AUC", "Gain"]
    click.echo(table("Ada4DP alone, and its gain in the ranker", header, found))


if __name__ == "__main__":
    main()
