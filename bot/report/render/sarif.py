"""The report as SARIF 2.1.0, for code scanning: a result for each check and flagged file."""

import json
import re
from typing import Any
from urllib.parse import quote

from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.marks import RISKY_FILE, Mark, marks
from faultcast.bot.report.schema import Place, Report

MAX_RESULTS = 5_000  # GitHub keeps no more
_RISKY_FILE_RULE = {
    "id": RISKY_FILE,
    "name": "RiskyChange",
    "shortDescription": {"text": "Read this change first"},
    "fullDescription": {"text": "Changes like this one needed a later fix more often than most."},
    "help": {"text": "This is an estimate from history, not a defect found. Review these lines."},
}


def render_sarif(report: Report) -> str:
    rules = [_RISKY_FILE_RULE, *map(_check_rule, sorted({check.kind for check in report.checks}))]
    run = {
        "tool": {"driver": {"name": "Faultcast", "rules": rules}},
        "results": [_result(mark) for mark in marks(report)[:MAX_RESULTS]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _check_rule(kind: str) -> dict[str, Any]:
    return {
        "id": kind,
        "name": kind.title().replace("-", ""),
        "shortDescription": {"text": f"To check: {kind.replace('-', ' ')}"},
        "fullDescription": {"text": "These lines now behave differently."},
        "help": {"text": "This is a change, not a defect found. Confirm that it is meant."},
    }


def _result(mark: Mark) -> dict[str, Any]:
    # In a SARIF message, brackets make links and braces make placeholders.
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", visible(mark.text))
    return {
        "ruleId": mark.kind,
        "level": "warning" if mark.is_high else "note",
        "message": {"text": text.replace("{", "{{").replace("}", "}}")},
        "locations": [_location(mark.place)],
        "relatedLocations": [
            {"id": number} | _location(place) for number, place in enumerate(mark.related, 1)
        ],
        # GitHub matches alerts by this name alone.
        "partialFingerprints": {"primaryLocationLineHash": f"{mark.fingerprint}:1"},
        "properties": {"risk": mark.file.risk, "rank": mark.file.rank} if mark.file else {},
    }


def _location(place: Place) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(place.path)},
            "region": {"startLine": place.start, "endLine": place.end},
        }
    }
