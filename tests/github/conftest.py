from tests.support.github_fixtures import api, github, waits  # noqa: F401
