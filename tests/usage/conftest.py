from itertools import count

import pytest

from faultcast.bot.report.sentences.wording import in_words
from faultcast.mining.git.patches import stream_patches
from faultcast.mining.git.process import run_git
from faultcast.mining.git.records import Change
from faultcast.mining.git.repository import open_repository
from faultcast.mining.history.reading import ChangeReader
from faultcast.mining.history.rules import read_rules
from faultcast.mining.history.state import History
from faultcast.mining.scope.production import Scope
from faultcast.mining.usage.left_behind import left_behind
from faultcast.models.scoring.comparison import compare_change
from faultcast.syntax.languages.registry import SOURCE_GLOBS
from tests.support.repo import RepoBuilder


def edited(files, edits):
    """`edits` maps a path to its new text, to None, or to pairs of old and new text in a row."""
    files = dict(files)
    for path, edit in edits.items():
        if isinstance(edit, tuple):
            for old, new in zip(edit[::2], edit[1::2], strict=True):
                assert old in files[path]
                files[path] = files[path].replace(old, new)
        else:
            files[path] = edit
    return {path: text for path, text in files.items() if text is not None}


@pytest.fixture(scope="session")
def told(tmp_path_factory):
    """The sentences for what `edits` leave behind in `files`. All tests share one repository."""
    repo, numbers = RepoBuilder(tmp_path_factory.mktemp("usage")), count()
    repo.commit("Start")

    def commits(versions):
        branch, stream = f"refs/heads/case{next(numbers)}", ""
        for mark, files in enumerate(versions, 1):
            stream += f"commit {branch}\nmark :{mark}\ncommitter a <a@b> 1 +0000\ndata 0\n"
            stream += ("from :1\n" if mark > 1 else "") + "deleteall\n"
            for path, text in files.items():
                stream += f"M 100644 inline {path}\ndata {len(text.encode())}\n{text}\n"
            stream += f"\nget-mark :{mark}\n"
        importing = ("fast-import", "--quiet", "--force")
        return run_git(repo.path, *importing, stdin=stream.encode()).decode().split()

    def tell(files, edits, on_base=None):
        base, head, tip = commits([files, edited(files, edits), edited(files, on_base or {})])
        [patches] = stream_patches(repository, [(head, base)], SOURCE_GLOBS)
        traced = ChangeReader(repository, History(), rules).read(Change(head, 0, "", ""), patches)
        differences = compare_change(traced).differences
        revisions = {"base": base, "head": head, "base_tip": tip if on_base else base}
        checks = left_behind(repository, Scope(), traced.edits, differences, **revisions)
        assert all(check.elsewhere for check in checks)
        return [in_words(check.description) for check in checks]

    with open_repository(repo.path) as repository:
        rules = read_rules(repository, repository.resolve("HEAD"), Scope(), None)
        yield tell
