"""What every tracker must do. In each, issue 1 is a bug and issue 2 is a feature."""

# ruff: noqa: F811
import pytest

from faultcast.bot.settings.schema import parse_settings
from faultcast.bot.trackers.connect import trackers_for
from faultcast.mining.fixes.finder import FixFinder
from faultcast.mining.fixes.verdict import Basis, DiffShape
from faultcast.mining.git.records import Change
from faultcast.mining.support.errors import FaultcastError
from tests.support.github import Fault
from tests.support.gitlab import FakeGitLab
from tests.support.gitlab_project import entry, gitlab, tracker_variables  # noqa: F401
from tests.support.trackers import DAY, github, jira_stamp, play_jira, server, stamp  # noqa: F401


class Case:
    def __init__(self, folder, prefix, settings="", environ=None, export=None, server=None):
        self.prefix, self.export, self.server = prefix, export, server
        parsed = parse_settings(settings.encode()).tracker
        [self.tracker] = trackers_for(parsed, export, environ or {}, folder / "cache")

    def name_a_cause(self, text, week):
        """Edit the description of issue 1 in that week."""
        when = stamp(7 * week)
        if self.export:
            self.export.write_text(f"Issue key,Description,Updated\nSHOP-1,{text},{when}\n")
        elif isinstance(self.server, FakeGitLab):
            self.server.issues[0] |= {"description": text, "updated_at": when}
        elif self.prefix == "#":
            self.server.lists["issues"][0] |= {"body": text, "updated_at": when}
        else:
            self.server.more_fields[1] = {"description": text, "updated": jira_stamp(week)}

    def break_it(self):
        if self.export:
            self.export.unlink()
        elif isinstance(self.server, FakeGitLab):
            self.server.faults.append(Fault("GET", "", 404))
        else:
            self.server.answer = lambda _: (404, {"message": "Not Found"}, {})


@pytest.fixture
def on_github(github, tmp_path):
    return Case(tmp_path, "#", environ=github.environ, server=github)


@pytest.fixture
def on_gitlab(gitlab, tmp_path):
    gitlab.issues = [entry(1, "type::bug"), entry(2, "type::feature")]
    return Case(tmp_path, "#", environ=tracker_variables(gitlab), server=gitlab)


@pytest.fixture
def on_data_center(server, tmp_path):
    return Case(tmp_path, "SHOP-", play_jira(server, is_cloud=False).settings, server=server)


@pytest.fixture
def on_cloud(server, tmp_path):
    return Case(tmp_path, "SHOP-", play_jira(server, is_cloud=True).settings, server=server)


@pytest.fixture
def exported(tmp_path):
    rows = "Issue key,Issue Type,Created\nSHOP-1,Bug,1970-01-02\nSHOP-2,Story,1970-01-03\n"
    (tmp_path / "bugs.csv").write_text(rows)
    return Case(tmp_path, "SHOP-", export=tmp_path / "bugs.csv")


class TestEveryTracker:
    @pytest.fixture(params=["on_github", "on_gitlab", "on_data_center", "on_cloud", "exported"])
    def case(self, request):
        return request.getfixturevalue(request.param)

    def test_its_word_outweighs_the_message(self, case):
        finder, shape = FixFinder(case.tracker.read()), DiffShape(1, 1, 1, 0, 0)
        bug, feature = (
            finder.judge(Change("c" * 40, 10**9, "", f"{case.prefix}{subject}"), shape)
            for subject in ("1 Add a banner", "2 Fix the crash")
        )
        assert (bug.is_fix, bug.basis, bug.detail) == (
            True,
            Basis.TRACKER,
            f"{case.prefix}1",
        )
        assert (feature.is_fix, feature.basis) == (False, Basis.TRACKER)

    def test_it_dates_its_issues_so_that_the_future_can_be_hidden(self, case):
        reports = case.tracker.read()
        opened = reports.reports[f"{case.prefix}1"].opened_at
        assert list(reports.known_at(opened).reports) == [f"{case.prefix}1"]

    def test_a_cause_counts_only_from_when_it_was_certainly_written(self, case):
        case.name_a_cause("A regression from 1a2b3c4.", week=10)
        reports, key = case.tracker.read(), f"{case.prefix}1"
        before, after = (reports.as_written_at(day * DAY).reports[key] for day in (69, 71))
        assert (before.is_bug, before.causes) == (True, ())
        assert (after.is_bug, after.causes) == (True, ("1a2b3c4",))

    def test_a_second_reading_gives_the_same(self, case):
        assert case.tracker.read() == case.tracker.read()

    def test_a_failure_is_the_one_error(self, case):
        case.break_it()
        with pytest.raises(FaultcastError, match="Cannot read"):
            case.tracker.read()
