from itertools import accumulate
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from faultcast.mining.dataset.building import MiningOptions
from faultcast.mining.git.commits import walk_changes
from faultcast.mining.git.records import Tag
from faultcast.mining.git.repository import open_repository
from faultcast.mining.synthetic.importing import MadeUpCommit, import_history
from faultcast.mining.versions.choosing import Version, choose_versions, choose_versions_of

DAY = 86_400
NEW_YEAR_2020 = 1_577_836_800


def daily(days):
    return [NEW_YEAR_2020 + day * DAY for day in range(days)]


def names(tags, days, **options):
    versions = choose_versions([Tag(*tag) for tag in tags.items()], daily(days), **options)
    return [version.name for version in versions]


def test_no_tags_give_windows():
    assert choose_versions([], daily(366)) == [
        Version("until-2020-05-01", 121),
        Version("until-2020-08-31", 243),
        Version("until-2020-12-31", 365),
    ]


def test_one_change_and_none():
    assert choose_versions([], daily(1)) == [Version("until-2020-01-01", 0)]
    assert choose_versions([Tag("v1.0", 0)], daily(1)) == [Version("v1.0", 0)]
    assert choose_versions([], []) == []


def test_quarterly_releases_are_all_kept():
    tags = {"v1.0": 90, "v1.1": 180, "v1.2": 270, "v1.3": 360}
    assert names(tags, 361) == list(tags)


def test_windows_fill_the_gap_between_yearly_releases():
    assert names({"v1.0": 0, "v2.0": 365}, 366) == [
        "v1.0",
        "until-2020-05-01",
        "until-2020-08-31",
        "v2.0",
    ]


@pytest.mark.parametrize(
    ("worse", "better"),
    [
        ("2.4.0-rc2", "2.4.0"),
        ("LANG_3_3_RC1", "LANG_3_3"),
        ("netty-4.1.0.CR5", "netty-4.1.0.Final"),
        ("release-3.6.0-4", "release-3.6.0"),
        ("v5.0.0-M1", "v4.9.1"),
        ("rel/1.4.1", "rel/commons-compress-1.5.0"),
        ("build-17", "v2.0.0-beta"),
    ],
)
def test_the_better_of_two_close_tags_wins(worse, better):
    for day in (100, 110):
        assert names({worse: day, better: 110}, 130)[:-1] == [better]


def test_tags_without_a_digit_need_a_pattern():
    assert names({"latest": 100, "jammy": 110}, 111) == ["until-2020-04-20"]
    assert names({"latest": 100, "jammy": 110}, 111, pattern="j*") == ["jammy"]


def test_a_pattern_picks_one_module(caplog):
    tags = {"cli-v1.0": 95, "core-v1.0.1": 100, "cli-v2.0": 195, "core-v1.0.2": 200}
    assert names(tags, 201, pattern="core-*") == ["core-v1.0.1", "core-v1.0.2"]
    assert not caplog.text
    names(tags, 201, pattern="web-*")
    assert "versions.tag_pattern 'web-*'" in caplog.text


@pytest.mark.parametrize(("per_year", "count"), [(1, 10), (3, 30), (12, 122)])
def test_hundreds_of_tags_are_thinned(per_year, count):
    tags = {f"v1.0.{day}": day for day in range(5, 3650, 5)}
    assert len(names(tags, 3650, per_year=per_year)) == pytest.approx(count, abs=2)


def test_a_long_pause_makes_no_empty_windows():
    times = [0, DAY, 10**12, 10**13]
    assert choose_versions([], times) == [
        Version("until-1970-01-02", 1),
        Version("until-9999-12-31", 2),
        Version("until-9999-12-31+", 3),
    ]


@st.composite
def histories(draw):
    gaps = draw(st.lists(st.sampled_from([0, 1, 9, 30, 61, 400]), min_size=1, max_size=120))
    times = [NEW_YEAR_2020 + days * DAY for days in accumulate(gaps)]
    places = draw(st.lists(st.integers(0, len(times) - 1), max_size=30))
    suffixes = st.sampled_from([".0", ".1", ".0-rc1"])
    return [Tag(f"v1.{n}{draw(suffixes)}", place) for n, place in enumerate(places)], times


@given(histories())
def test_versions_are_distinct_ordered_and_end_at_the_last_change(history):
    tags, times = history
    versions = choose_versions(tags, times)
    changes = [version.change for version in versions]
    assert changes == sorted(set(changes))
    assert changes[-1] == len(times) - 1
    assert len({version.name for version in versions}) == len(versions)
    assert choose_versions(tags[::-1], times) == versions


@given(histories(), st.data())
def test_older_versions_stay_put(history, data):
    tags, times = history
    length = data.draw(st.integers(1, len(times)))
    earlier = choose_versions([tag for tag in tags if tag.change < length], times[:length])
    settled = [it for it in earlier if times[it.change] < times[length - 1] - 244 * DAY]
    assert choose_versions(tags, times)[: len(settled)] == settled


def test_a_repositorys_windows_are_named_by_the_dates_of_their_commits(tmp_path: Path) -> None:
    times = daily(366)
    commits = [
        MadeUpCommit(times[day], "dev", "Work", {"A.java": f"// {day}\n"})
        for day in (0, 121, 243, 365)
    ]
    import_history(tmp_path, commits)

    with open_repository(tmp_path) as repository:
        changes = walk_changes(repository, repository.resolve("main"), None)
        versions = choose_versions_of(repository, changes, MiningOptions())

    assert versions == [
        Version("until-2020-05-01", 1),
        Version("until-2020-08-31", 2),
        Version("until-2020-12-31", 3),
    ]
