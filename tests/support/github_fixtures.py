"""Fixtures that tests/github and tests/action share."""

import time
from types import SimpleNamespace

import pytest

from faultcast.bot.clients.github import connect
from faultcast.bot.forges.github.api.repository import RepositoryApi
from tests.support.github import REPOSITORY, TOKEN, FakeGitHub
from tests.support.github_specs import PACKAGES, check_exchange


@pytest.fixture
def github():
    """Afterwards, all that was said is checked against GitHub's description, if it is installed."""
    with FakeGitHub() as stand_in:
        yield stand_in
    for exchange in stand_in.exchanges if PACKAGES.exists() else []:
        check_exchange(exchange)


@pytest.fixture
def api(github):
    return RepositoryApi(connect(github.api_url, TOKEN), REPOSITORY)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses between attempts, which are not really taken."""
    taken = []
    clock = SimpleNamespace(sleep=taken.append, time=time.time)
    monkeypatch.setattr("faultcast.bot.clients.github.time", clock)
    monkeypatch.setattr("faultcast.mining.support.retries.time", clock)
    return taken
