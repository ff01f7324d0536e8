"""The quick ways to list files and read messages give what git's plain commands give."""

import random

import pytest

from faultcast.mining.git.log import log_commits, read_messages
from faultcast.mining.git.patches import read_listings, stream_patches
from faultcast.mining.git.repository import open_repository
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from tests.support.repo import RepoBuilder

PATHS = ["a.py", "b.PY", "c.txt", "d.scala", "src/a.py", "src.py", "x.js/notes.md", "src/é f.java"]


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Files are added, edited, deleted and renamed, also between read and unread languages."""
    repo, chance, files = RepoBuilder(tmp_path_factory.mktemp("listed")), random.Random(1), {}
    commits = []
    for step in range(30):
        edits = {}
        for path in chance.sample(PATHS, 2):
            edits[path] = f"# {step}\n" + "".join(f"line_{step}_{n} = {n}\n" for n in range(9))
        if files and (old := chance.choice(sorted(files))) not in edits:
            edits |= {next(iter(edits)): files[old], old: None}
        files = {path: text for path, text in (files | edits).items() if text}
        commits.append(repo.commit(f"Step {step}", edits))
    return repo.path, commits


def test_listings_name_the_files_that_patches_do(history):
    path, commits = history
    pairs = list(zip(commits, [None, *commits], strict=False))
    with open_repository(path) as repository:
        patches = list(stream_patches(repository, pairs, SOURCE_GLOBS))
        expected = [[patch._replace(body=b"") for patch in own] for own in patches]
        assert any(patch.old_path != patch.path for own in expected for patch in own)
        assert read_listings(repository, pairs) == expected


def test_a_tree_is_the_same_whichever_was_listed_before(history):
    path, commits = history
    with open_repository(path) as repository:
        for commit in random.Random(2).choices(commits, k=20):
            listed = repository.git("ls-tree", "-rz", commit).split("\0")[:-1]
            expected = sorted((entry.split("\t")[1], entry.split()[2]) for entry in listed)
            assert list(repository.files_at(commit).items()) == expected


@pytest.mark.parametrize("encoding", ["UTF-8", "GBK", "no-such-encoding"])
def test_a_message_reads_the_same_by_its_id_as_in_the_log(repo, tmp_path, encoding):
    first = repo.commit("Start", {"a.py": "a = 1\n"})
    message = tmp_path / "message"
    message.write_bytes("修复崩溃\n\nparent x\n".encode("gbk" if encoding == "GBK" else "utf-8"))
    repo.git(
        "-c", f"i18n.commitEncoding={encoding}", "commit", "--allow-empty", "-F", str(message), "-q"
    )
    with open_repository(repo.path) as repository:
        head = repository.resolve("HEAD")
        logged = [commit.message for commit in log_commits(repository, [head])]
        read = list(read_messages(repository.blobs, [head, first]))
    assert read == [(first, logged[0]), (None, "Start")]
    assert logged[0].startswith("修复崩溃")


def test_files_that_are_asked_for_ahead_disturb_no_other_answer(history):
    path, commits = history
    chance = random.Random(3)
    with open_repository(path) as repository:
        blobs = sorted({blob for each in commits for blob in repository.files_at(each).values()})
        texts = {blob: repository.git("cat-file", "blob", blob).encode() + b"\n" for blob in blobs}
        for _ in range(20):
            repository.blobs.expect([*chance.sample(blobs, 3), "0" * 40])
            one, other = chance.sample(blobs, 2)
            assert repository.blobs.read(one) == texts[one]
            assert repository.blobs.read_small([other, "1" * 40]) == [texts[other], None]
