"""Tests against programs that we did not write. `.ci/servers` installs those and runs these."""

import pytest

from faultcast.bot.forges.install.environment import Environment
from tests.servers.gitea import running_gitea
from tests.support.composite import lend_our_packages


@pytest.fixture(scope="session")
def runner_cache(tmp_path_factory):
    """act's folder. Its tool cache has the locked packages for scoring, and ours for training."""
    folder = tmp_path_factory.mktemp("runner")
    machine = {"RUNNER_TOOL_CACHE": str(folder / "tool_cache")}
    Environment.for_scoring(machine).install()
    lend_our_packages(Environment.for_training(machine, "cpu", ""))
    return folder


@pytest.fixture(scope="session")
def gitea():
    with running_gitea() as server:
        yield server
