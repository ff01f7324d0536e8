import pytest

from faultcast.mining.git.commits import BOT, walk_changes
from faultcast.mining.git.process import run_git
from faultcast.mining.git.repository import open_repository
from faultcast.mining.git.tags import place_tags
from faultcast.mining.history.clock import Clock
from faultcast.mining.support.errors import FaultcastError
from faultcast.mining.support.times import DAY, LAST_DATE, YEAR
from tests.history.histories import add_bug_and_fix, fields, java, links, mine, origins
from tests.support.repo import START


def branch(repo, name, start="main"):
    """Commit one new file on a new branch, and go back to main."""
    repo.git("switch", "-qc", name, start)
    commit = repo.commit(f"Add {name}", {f"{name}.java": java(name=name)})
    repo.git("switch", "-q", "main")
    return commit


def raw_commit(repo, headers, message=b"Odd\n"):
    tree, parent = repo.git("rev-parse", "HEAD^{tree}", "HEAD").split()
    content = f"tree {tree}\nparent {parent}\n".encode() + headers + b"\n\n" + message
    write = ("hash-object", "-w", "-t", "commit", "--literally", "--stdin")
    repo.git("update-ref", "HEAD", run_git(repo.path, *write, stdin=content).decode().strip())


def tags(repo, until="main"):
    with open_repository(repo.path) as repository:
        head = repository.resolve(until)
        changes = walk_changes(repository, head, None, head)
        return {tag.name: tag.change for tag in place_tags(repository, changes)}


@pytest.fixture
def started(repo):
    repo.commit("Start", {"A.java": java(*fields(1))})
    return repo


@pytest.mark.parametrize(
    ("habit", "blamed", "changes"),
    [("merge", "Merge", 3), ("squash", "All", 3), ("rebase", "Two", 4)],
)
def test_each_habit_blames_the_change_on_the_branch(started, habit, blamed, changes):
    started.git("switch", "-qc", "side")
    started.commit("Two", {"A.java": java(*fields(1, 2))}, author="ann")
    started.commit("Three", {"A.java": java(*fields(1, 2, 3))}, author="ann")
    started.git("switch", "-q", "main")
    if habit == "merge":
        started.merge("side")
    elif habit == "squash":
        started.git("merge", "--squash", "side")
        started.commit("All", author="ann")
    else:
        started.git("merge", "--ff-only", "side")
    started.commit("Fix crash", {"A.java": java(*fields(1, 3))})
    dataset = mine(started.path)
    assert links(dataset) == [(blamed, "A.java", "A.java")]
    assert dataset.history.changes.author == [0, *[1] * (changes - 2), 0]


def test_an_octopus_merge_is_one_change(started):
    inner = [branch(started, name) for name in "BCD"]
    merge = started.merge(*"BCD")
    assert [each.commit for each in mine(started.path).changes[-1].merged] == inner
    assert [origins(started.path)[f"{name}.java"] for name in "BCD"] == [[merge] * 2] * 3


def test_criss_cross_merges_claim_each_commit_once(started):
    side = branch(started, "B")
    own = started.commit("Own", {"C.java": java(name="C")})
    started.merge("B")
    started.git("switch", "-q", "B")
    back = started.merge(own)
    started.git("switch", "-q", "main")
    started.merge("B")
    merged = [[each.commit for each in change.merged] for change in mine(started.path).changes]
    assert merged == [[], [], [side], [back]]


def test_a_second_root_comes_in_with_its_merge(started):
    started.git("switch", "-q", "--orphan", "other")
    root = started.commit("Other", {"B.java": java(name="B")})
    started.git("switch", "-q", "main")
    with open_repository(started.path) as repository:
        assert repository.merge_bases(root, repository.default_branch()) == []
    merge = started.merge("--allow-unrelated-histories", "other")
    assert origins(started.path)["B.java"] == [merge] * 2


def test_dates_out_of_order_change_neither_order_nor_blame(started):
    started.commit("Future", {"A.java": java(*fields(1, 2))}, days=9000)
    started.commit("", {"A.java": java(*fields(1, 2, 3))}, days=-9005)
    started.commit("Fix crash", {"A.java": java(*fields(1))}, days=7)
    dataset = mine(started.path)
    assert links(dataset) == [("", "A.java", "A.java")]
    assert dataset.history.changes.time == [0, 0, 0, 2 * DAY]


@pytest.mark.parametrize(
    ("days", "elapsed"),
    [
        ([0, 10, 5, 12], [0, 10, 10, 12]),
        ([0, 500, 501, 502], [0, 0, 500, 502]),
        ([0, 9000, 9001, 9002], [0, 0, 3 * YEAR // DAY, 3 * YEAR // DAY + 2]),
        ([9000, 0, 1, 2], [0, 0, 0, 1]),
    ],
    ids=["backwards", "a long pause", "a wrong start", "a start in the future"],
)
def test_the_clock(days, elapsed):
    clock = Clock()
    assert [(clock := clock.tick(day * DAY)).elapsed // DAY for day in days] == elapsed


@pytest.mark.parametrize(
    ("who", "extra", "message", "time", "text"),
    [
        (b"a <a@b> 999999999999999999 +0000", b"", b"Odd", LAST_DATE, "Odd"),
        (b"a <a@b> 7 +051800", b"", b"Odd", 7, "Odd"),
        (b"a <a@b> -7 +0000", b"", b"Odd", 0, "Odd"),
        (b"a <a@b>", b"", b"Odd", 0, "Odd"),
        (b"<> 7 +0000", b"", b"Odd", 7, "Odd"),
        (b"no address 7 +0000", b"", b"Odd", 0, "Odd"),
        (b"a <<b>> <c@d> 7 +0000", b"", b"Odd", 7, "Odd"),
        (b"Ren\xe9 <\xe9@b> 7 +0000", b"", b"Caf\xe9", 7, "Caf\ufffd"),
        (b"Ren\xe9 <a@b> 7 +0000", b"\nencoding ISO-8859-1", b"Caf\xe9", 7, "Café"),
        (b"a <a@b> 7 +0000", b"\nencoding no-such", b"Odd", 7, "Odd"),
        (b"a <a@b> 7 +0000", b"\ngpgsig -----BEGIN\n \n x\n -----END", b"Odd", 7, "Odd"),
        (b"a <a@b> 7 +0000", b"\nchange-id abc", b"Odd", 7, "Odd"),
    ],
)
def test_odd_commits_are_read(started, who, extra, message, time, text):
    raw_commit(started, b"author %b\ncommitter %b%b" % (who, who, extra), message)
    dataset = mine(started.path)
    assert [(each.time, each.message) for each in dataset.changes] == [
        (START + DAY, "Start"),
        (time, text),
    ]
    assert dataset.history.changes.author == [0, 1]
    start, odd = (change.commit for change in dataset.changes)
    with open_repository(started.path) as repository:
        assert walk_changes(repository, odd, start, odd) == dataset.changes[1:]


def test_the_mailmap_joins_authors_and_bots_share_one_id(started):
    for author in ("old", "DEV", "dependabot[bot]", "renovate[bot]", "ann"):
        started.commit("Work", author=author)
    started.commit("Map", {".mailmap": "Dev <dev@example.com> <old@example.com>\n"})
    dataset = mine(started.path)
    assert dataset.history.changes.author == [0, 0, 0, 1, 1, 2, 0]
    assert dataset.changes[3].author == BOT


def test_one_commit(started):
    dataset = mine(started.path)
    assert (len(dataset.changes), dataset.paths, dataset.links) == (1, ["A.java"], [])


def test_no_commits(repo):
    with pytest.raises(FaultcastError, match="has no commits"):
        mine(repo.path)


def test_replacements_and_grafts_are_ignored(repo):
    fix = add_bug_and_fix(repo)
    second = repo.git("rev-parse", "HEAD~2")
    repo.git("replace", "--graft", "HEAD~1")
    (repo.path / ".git/info").mkdir(exist_ok=True)
    (repo.path / ".git/info/grafts").write_text(f"{fix}\n")
    assert links(mine(repo.path)) == [("Add two", "A.java", "A.java")]
    with open_repository(repo.path) as repository:
        assert repository.resolve("HEAD~2") == second


def test_tags_lie_where_they_meet_the_branch(started):
    started.git("tag", "light")
    started.commit("Second")
    started.git("tag", "-a", "-m", "Release", "rel/é-1.0")
    started.git("tag", "-a", "-m", "Again", "nested", "rel/é-1.0")
    started.git("tag", "off", branch(started, "release"))
    started.git("tag", "inner", branch(started, "feature"))
    started.git("tag", "tree", "HEAD^{tree}")
    started.git("switch", "-q", "--orphan", "pages")
    started.git("tag", "unrelated", started.commit("Pages"))
    started.git("switch", "-q", "release")
    started.git("tag", "with-pages", started.merge("--allow-unrelated-histories", "pages"))
    started.git("switch", "-q", "main")
    started.merge("feature")
    on_second = dict.fromkeys(["rel/é-1.0", "nested", "off", "with-pages"], 1)
    assert tags(started) == {"light": 0, "inner": 2} | on_second


def test_tags_later_than_the_last_change_are_unknown(started):
    started.git("tag", "early", branch(started, "B"))
    until = started.commit("Until")
    started.git("tag", "here")
    started.git("tag", "late", branch(started, "C", "main~1"))
    started.time -= 10 * DAY
    started.git("tag", "backdated-fork", branch(started, "D"))
    started.git("tag", "backdated-child", started.commit("After"))
    assert tags(started, until) == {"early": 0, "here": 1}
