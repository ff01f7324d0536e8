from pathlib import Path

import pytest

from faultcast.bot.commands.score import score_range
from faultcast.bot.forges.github.main import run
from tests.support import reports
from tests.support.github_fixtures import github, waits  # noqa: F401
from tests.support.project import Outcome, Project, java, read_outputs, read_text


@pytest.fixture
def project(repo, github, tmp_path):  # noqa: F811
    repo.commit("Start", {"src/Cart.java": java("Cart"), "src/Tax.java": java("Tax")})
    repo.commit("Grow", {"src/Cart.java": java("Cart", 2), "README.md": "Shop"})
    return Project(repo, github, tmp_path)


@pytest.fixture
def act(project, capsys):
    """Runs `faultcast action` in this process."""

    def act(trigger, checkout="shallow", environment=None, **inputs):
        environ = environment or project.environment(trigger, checkout)
        status = run(environ | {f"INPUT_{name.upper()}": value for name, value in inputs.items()})
        outputs = read_outputs(Path(environ["GITHUB_OUTPUT"]))
        assert outputs["status"] == str(status)
        summary = read_text(Path(environ["GITHUB_STEP_SUMMARY"]))
        return Outcome(status, outputs, summary, "".join(capsys.readouterr()))

    return act


@pytest.fixture
def verdict(monkeypatch):
    """Sets what scoring answers, for tests of what the action does with the answer."""

    def verdict(answer=None):
        def score(_repo, _base, head, _model):
            if isinstance(answer, Exception):
                raise answer
            return (answer or reports.risky_report()).model_copy(update={"head": head})

        monkeypatch.setattr("faultcast.bot.review.flow.score_range", score)

    return verdict


@pytest.fixture
def manifests_used(monkeypatch):
    """The manifest of each model that scoring was given, or None for the built-in model."""
    used = []

    def score(repo, base, head, model):
        used.append(model and (model / "manifest.json").read_text())
        return score_range(repo, base, head, model)

    monkeypatch.setattr("faultcast.bot.review.flow.score_range", score)
    return used
