"""The `github` fixture checks every exchange. This shows that the check can fail."""

import pytest
from jsonschema import ValidationError

from faultcast.bot.forges.github.api.artifacts import Artifact
from faultcast.bot.forges.github.api.pulls import PullRequest
from faultcast.bot.forges.github.events import Event
from tests.support.github import REPO, Exchange
from tests.support.github_specs import check_exchange, description, example_events, needs_specs

pytestmark = needs_specs
COMMENTS = REPO + "/issues/{issue_number}/comments"


@pytest.mark.parametrize(
    "exchange",
    [
        Exchange("GET", COMMENTS, {}, None, 200, [{"id": "7"}]),
        Exchange("GET", COMMENTS, {}, None, 200, [{"user": {"nick": "ann"}}]),
        Exchange("GET", COMMENTS, {"author": "ann"}, None, 200, []),
        Exchange("GET", COMMENTS, {}, None, 201, []),
        Exchange("POST", COMMENTS, {}, {}, 201, {}),
    ],
)
def test_what_github_does_not_describe_is_caught(exchange):
    with pytest.raises((ValidationError, AssertionError, KeyError)):
        check_exchange(exchange)


@pytest.mark.parametrize("name", ["pull_request", "workflow_run", "merge_group", "push"])
def test_every_example_event_is_read(name):
    for example in example_events()[name]:
        event = Event.model_validate(example)
        assert event.repository.full_name == example["repository"]["full_name"]
        assert event.after == example["after"] if name == "push" else getattr(event, name)


def test_githubs_example_replies_are_read():
    examples = description()["components"]["examples"]
    assert PullRequest.model_validate(examples["pull-request"]["value"]).number == 1347
    for artifact in examples["artifact-paginated"]["value"]["artifacts"]:
        assert Artifact.model_validate(artifact).workflow_run.id == artifact["workflow_run"]["id"]
