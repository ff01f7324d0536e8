"""GitHub's API description and example events, which .ci/lint-workflows installs."""

import json
from functools import cache
from pathlib import Path

import jsonschema
import pytest

PACKAGES = Path(__file__).parents[2] / "node_modules/.faultcast/github/node_modules/@octokit"

needs_specs = pytest.mark.skipif(
    not PACKAGES.exists(), reason="GitHub's specifications are absent: run .ci/lint-workflows"
)


@cache
def description():
    return json.loads((PACKAGES / "openapi/generated/api.github.com.json").read_bytes())


@cache
def example_events():
    index = json.loads((PACKAGES / "webhooks-examples/api.github.com/index.json").read_bytes())
    return {event["name"]: event["examples"] for event in index}


def overlay(example, ours):
    """The example with our values in it. Each of our fields must be one that it has."""
    if not (isinstance(ours, dict) and isinstance(example, dict)):
        assert example is None or type(ours) is type(example), (ours, example)
        return ours
    assert ours.keys() <= example.keys(), ours.keys() - example.keys()
    return example | {name: overlay(example[name], value) for name, value in ours.items()}


def check_exchange(exchange):
    """The route, query, status and every field must be as GitHub describes them."""
    operation = description()["paths"][exchange.route][exchange.method.lower()]
    parameters = {_resolve(parameter)["name"] for parameter in operation.get("parameters", [])}
    assert exchange.query.keys() <= parameters
    if exchange.sent is not None:
        _validate(exchange.sent, operation["requestBody"], partial=False)
    if exchange.status:
        response = _resolve(operation["responses"][str(exchange.status)])
        if exchange.reply is not None:
            _validate(exchange.reply, response, partial=True)


def _validate(value, message, partial):
    schema = _resolve(message["content"]["application/json"]["schema"])
    jsonschema.Draft4Validator(_strict(schema, value, partial)).validate(value)


def _strict(schema, value, partial):
    """The schema as deep as `value` goes, with unknown fields refused."""
    schema = dict(_resolve(schema))
    if value is None and schema.get("nullable"):
        return {}
    for choice in {"oneOf", "anyOf"} & schema.keys():
        schema["anyOf"] = [_strict(option, value, partial) for option in schema.pop(choice)]
    if isinstance(value, dict) and "properties" in schema:
        known = schema["properties"]
        schema["properties"] = {
            n: _strict(known[n], value[n], partial) for n in value if n in known
        }
        schema["additionalProperties"] = False
    if isinstance(value, list) and "items" in schema:
        schema["items"] = [_strict(schema["items"], item, partial) for item in value]
    if partial:
        schema.pop("required", None)
    return schema


def _resolve(node):
    while "$ref" in node:
        _, section, kind, name = node["$ref"].split("/")
        node = description()[section][kind][name]
    return node
