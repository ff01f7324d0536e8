"""Fixtures that the tests of the forges share."""

import time
from types import SimpleNamespace

import pytest

from faultcast.bot.clients.github import connect
from faultcast.bot.commands.score import score_range
from faultcast.bot.forges.github.api.repository import RepositoryApi
from faultcast.mining.git.process import run_git
from tests.support import forecasts, reports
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


@pytest.fixture
def verdict(monkeypatch):
    """Sets what scoring answers, for tests of what a forge does with the answer."""

    def verdict(answer=None):
        def score(_repo, _base, head, _model, results):
            if isinstance(answer, Exception):
                raise answer
            return (answer or reports.risky_report()).model_copy(update={"head": head})

        monkeypatch.setattr("faultcast.bot.review.flow.score_range", score)

    return verdict


@pytest.fixture
def manifests_used(monkeypatch):
    """The manifest of each model that scoring was given, or None for the built-in model."""
    used = []

    def score(repo, base, head, model, results):
        used.append(model and (model / "manifest.json").read_text())
        return score_range(repo, base, head, model, results=results)

    monkeypatch.setattr("faultcast.bot.review.flow.score_range", score)
    return used


@pytest.fixture
def training(monkeypatch):
    """Training that succeeds and has a backtest, until a test says otherwise."""
    script = SimpleNamespace(
        error=None, backtest_error=None, manifest="new", meanwhile=lambda: None
    )

    def train(source, out, options):
        script.asked = source, options
        listing = ("for-each-ref", "--format=%(refname:short)", "refs/heads")
        branches = run_git(source.repo, *listing, env={"GIT_DIR": str(source.repo)})
        script.branches = branches.decode().split()
        script.meanwhile()
        if script.error:
            raise script.error
        out.mkdir()
        (out / ".lock").touch()
        (out / "manifest.json").write_text(script.manifest)

    def backtest(_source, _out, _options):
        if script.backtest_error:
            raise script.backtest_error

    def forecast(_source, _since, model):
        script.forecast_by = model and (model / "manifest.json").read_text()
        if script.forecast_error:
            raise script.forecast_error
        return forecasts.forecast()

    script.forecast_error = None
    monkeypatch.setattr("faultcast.bot.review.forecasting.forecast_repository", forecast)
    monkeypatch.setattr("faultcast.bot.review.retraining.train_repository", train)
    monkeypatch.setattr("faultcast.bot.review.retraining.backtest_repository", backtest)
    monkeypatch.setattr("faultcast.bot.review.retraining.render_markdown", lambda _: "The backtest")
    return script
