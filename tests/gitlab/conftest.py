import json
from pathlib import Path

import pytest
from msgspec import Struct

from faultcast.bot.forges.gitlab.main import run
from tests.support.github_fixtures import manifests_used, training, verdict, waits  # noqa: F401
from tests.support.gitlab_project import GitLabProject, gitlab  # noqa: F401
from tests.support.project import java


class JobOutcome(Struct):
    status: int
    log: str
    results: Path

    @property
    def report(self):
        return json.loads((self.results / "report.json").read_bytes())

    @property
    def scored(self):
        return sorted(file["path"] for file in self.report["files"])


@pytest.fixture
def project(repo, gitlab, tmp_path):  # noqa: F811
    repo.commit("Start", {"src/Cart.java": java("Cart"), "src/Tax.java": java("Tax")})
    repo.commit("Grow", {"src/Cart.java": java("Cart", 2), "README.md": "Shop"})
    return GitLabProject(repo, gitlab, tmp_path)


@pytest.fixture
def job(project, capsys):
    """Runs `faultcast gitlab` in this process."""

    def job(pipeline, depth=None, **options):
        environ = pipeline if "CI_PROJECT_DIR" in pipeline else project.job(pipeline, depth)
        status = run(environ | {f"FAULTCAST_{name.upper()}": it for name, it in options.items()})
        results = Path(environ["CI_PROJECT_DIR"], "faultcast-results")
        return JobOutcome(status, "".join(capsys.readouterr()), results)

    return job
