import tempfile

import pytest

from tests.support.cli import faultcast
from tests.verify.projects import snapshot

__all__ = ["faultcast"]


@pytest.fixture
def temporary(tmp_path, monkeypatch):
    """The folder in which scratch copies are made."""
    folder = tmp_path / "temporary"
    folder.mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.fixture
def verify(faultcast, repo, temporary, monkeypatch, caplog):
    """Runs `verify`, and checks that it leaves the repository alone and no scratch copy behind."""
    monkeypatch.delenv("GITHUB_EVENT_NAME", raising=False)

    def run(command, *options, output_format="json"):
        before = snapshot(repo.path)
        options = ("--base", "main", "--format", output_format, *options)
        outcome = faultcast("verify", repo.path, *options, "--", *command)
        assert snapshot(repo.path) == before
        assert not list(temporary.glob("faultcast-*"))
        return outcome._replace(err=caplog.text + outcome.err)

    return run
