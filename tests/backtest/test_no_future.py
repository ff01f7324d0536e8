"""A backtest beside `train` and `score` in clones that lack the future. Three small trainings."""

import csv
import json
from datetime import UTC, datetime
from pathlib import Path
from random import Random

import pytest
from msgspec import Struct
from msgspec.structs import replace
from sklearn.metrics import average_precision_score, roc_auc_score

from faultcast.bot.commands.backtest import backtest_repository
from faultcast.bot.commands.score import score_range
from faultcast.bot.commands.train import train_repository
from faultcast.bot.workspace.opening import Source
from faultcast.mining.git.process import run_git
from faultcast.mining.support.times import DAY, YEAR
from faultcast.mining.synthetic.importing import import_history
from faultcast.mining.synthetic.made_up import _commits
from faultcast.models.storage.folders import read_manifest
from faultcast.models.training.options import TrainOptions

OPTIONS = TrainOptions(profile="compact", device="cpu", budget=0.05)
CHANGES, CUT, EARLY_END = 250, 149, 185
LABEL_COLUMNS = ("defective", "judged", "plain_defective", "fix")


def git(folder, *arguments):
    return run_git(folder, *arguments).decode().strip()


class World(Struct):
    folder: Path
    commits: list
    reports: list  # when each was opened, and the number of the change that names it

    def as_it_stood(self, change):
        """The repository and the tracker, with nothing later than the change."""
        repo, issues = self.folder / f"at-{change}", self.folder / f"at-{change}.csv"
        if not repo.exists():
            import_history(repo, self.commits[: change + 1])
            for tagged in range(9, change + 1, 10):
                git(repo, "tag", f"v1.{tagged}", f"main~{change - tagged}")
            rows = [
                f"SHOP-{number},Bug,{datetime.fromtimestamp(opened, UTC).isoformat()}\n"
                for opened, number in self.reports
                if opened <= self.commits[change].time
            ]
            issues.write_text("Issue key,Issue Type,Created\n" + "".join(rows))
        return Source(repo, issues=issues)

    def backtest(self, end, cut):
        out, source = self.folder / f"out-{end}", replace(self.as_it_stood(end), until=cut)
        backtest_repository(source, out, OPTIONS, keep_model=out / "model")
        with (out / "predictions.csv").open(newline="") as file:
            return out, list(csv.DictReader(file))


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    commits = [
        replace(commit, message=f"SHOP-{number} {commit.message}")
        for number, commit in enumerate(_commits(CHANGES, 12, Random(0)))
    ]
    # The last change merges two authors, which would alter the features of earlier ones.
    mailmap = "<dev1@example.com> <dev2@example.com>\n"
    commits[-1] = replace(commits[-1], files={**commits[-1].files, ".mailmap": mailmap})
    reports = [(c.time - DAY, n) for n, c in enumerate(commits) if " Fix " in c.message and n % 2]
    # Reports that would turn old changes into fixes, if they were known before they were opened.
    late = commits[EARLY_END].time + DAY
    reports += [(late, n) for n, c in enumerate(commits[:EARLY_END]) if "Extend" in c.message][::9]
    return World(tmp_path_factory.mktemp("world"), commits, reports)


@pytest.fixture(scope="module")
def backtest(world):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FAULTCAST_CACHE", str(world.folder / "cache"))
        return world.backtest(CHANGES - 1, cut=None)


def test_train_and_score_in_cut_off_clones_give_the_backtests_numbers(world, backtest, tmp_path):
    out, rows = backtest
    manifest = train_repository(world.as_it_stood(CUT), tmp_path / "model", OPTIONS)
    assert manifest == read_manifest(out / "model")  # the digests of every file included
    for change in (CUT + 1, CUT + 2, EARLY_END, 220, CHANGES - 1):
        repo = world.as_it_stood(change).repo
        report = score_range(repo, "main~1", "main", tmp_path / "model")
        own = [row for row in rows if row["commit"] == report.head]
        numbers = ("rank", "risk", "ldfr", "ada4dp", "lines_added", "change_risk")
        assert [(r["path"], r["change_level"], *(float(r[n]) for n in numbers)) for r in own] == [
            (f.path, report.level, f.rank, f.risk, *f.scores.values(), f.lines_added, report.risk)
            for f in report.files
        ]
        assert own
        assert [row["level"] for row in own] == [file.level for file in report.files]


def test_later_commits_tags_and_reports_alter_labels_only(world, backtest):
    _, rows = backtest
    _, early = world.backtest(EARLY_END, cut=f"main~{EARLY_END - CUT}")

    def columns(table, labels):
        return [[v for k, v in row.items() if (k in LABEL_COLUMNS) == labels] for row in table]

    assert len({row["commit"] for row in early}) == EARLY_END - CUT
    assert columns(early, labels=False) == columns(rows[: len(early)], labels=False)
    assert columns(early, labels=True) != columns(rows[: len(early)], labels=True)


def test_the_summary_can_be_recomputed_from_the_table(world, backtest):
    out, rows = backtest
    summary = json.loads((out / "summary.json").read_text())
    ids = git(world.as_it_stood(CHANGES - 1).repo, "rev-list", "--reverse", "main").split()
    later = list(zip(ids, world.commits, strict=True))[CUT + 1 :]
    files = {(id, p): c.time for id, c in later for p in c.files if p.endswith(".java")}
    assert summary["cut"]["id"] == ids[CUT]
    # The late reports do make fixes once they are known, so a leak of them would show.
    assert summary["labels"]["fixes_by_source"]["tracker"] == len(world.reports)
    assert sorted((row["commit"], row["path"]) for row in rows) == sorted(files)
    age = summary["labels"]["min_age_days"] * DAY
    assert summary["labels"]["is_young"] == (age < 2 * YEAR)
    judged = [row for row in rows if row["judged"] == "1"]
    assert {(row["commit"], row["path"]) for row in judged} == {
        row for row, time in files.items() if world.commits[-1].time - time >= age
    }
    for results, label in (("results", "defective"), ("plain_results", "plain_defective")):
        defective = [int(row[label]) for row in judged]
        for method, column in (("faultcast", "risk"), ("lines_added", "lines_added")):
            scores, found = [float(row[column]) for row in judged], summary[results]["methods"]
            assert [found[method][name]["value"] for name in ("auc", "average_precision")] == (
                pytest.approx(
                    [f(defective, scores) for f in (roc_auc_score, average_precision_score)]
                )
            )
