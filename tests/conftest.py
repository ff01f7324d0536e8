import logging

import pytest
from hypothesis import settings

from tests.support.repo import RepoBuilder

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path / "cache"))
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)  # or training would ask the real GitHub
    for name in ("CI_PROJECT_PATH", "CI_PROJECT_URL"):  # or the real GitLab
        monkeypatch.delenv(name, raising=False)


@pytest.fixture(autouse=True)
def quiet_log():
    """The command raises the level for the rest of its process."""
    yield
    logging.getLogger("faultcast").setLevel(logging.NOTSET)


@pytest.fixture
def repo(tmp_path):
    return RepoBuilder(tmp_path / "repo")
