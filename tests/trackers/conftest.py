from tests.support.trackers import fetch, github, jira, server  # noqa: F401
