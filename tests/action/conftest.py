from pathlib import Path

import pytest

from faultcast.bot.forges.github.main import run
from tests.support.github_fixtures import github, manifests_used, training, verdict, waits  # noqa: F401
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
