"""The report as SARIF 2.1.0, for code scanning: one result for each flagged file."""

import hashlib
import json
import re
from typing import Any
from urllib.parse import quote

from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.wording import finding, flagged_files
from faultcast.bot.report.schema import FileReport, Hotspot, Report

MAX_RESULTS = 5_000  # GitHub keeps no more
RULE = {
    "id": "risky-change",
    "name": "RiskyChange",
    "shortDescription": {"text": "Read this change first"},
    "fullDescription": {"text": "Changes like this one needed a later fix more often than most."},
    "help": {"text": "This is an estimate from history, not a defect found. Review these lines."},
}


def render_sarif(report: Report) -> str:
    run = {
        "tool": {"driver": {"name": "Faultcast", "rules": [RULE]}},
        "results": [_result(file) for file in flagged_files(report)[:MAX_RESULTS]],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return json.dumps({"$schema": schema, "version": "2.1.0", "runs": [run]}, indent=2)


def _result(file: FileReport) -> dict[str, Any]:
    first, *others = file.hotspots or [Hotspot(start=1, end=1)]
    # In a SARIF message, brackets make links and braces make placeholders.
    text = re.sub(r"[\\\[\]]", r"\\\g<0>", visible(finding(file)))
    return {
        "ruleId": RULE["id"],
        "level": "warning" if file.level == "high" else "note",
        "message": {"text": text.replace("{", "{{").replace("}", "}}")},
        "locations": [_location(file.path, first)],
        "relatedLocations": [_location(file.path, hotspot) for hotspot in others],
        "partialFingerprints": _fingerprints(file.path),
        "properties": {"risk": file.risk, "rank": file.rank},
    }


def _fingerprints(path: str) -> dict[str, str]:
    """GitHub matches alerts by this name alone. A file keeps its alert while its lines move."""
    return {"primaryLocationLineHash": f"{hashlib.sha256(path.encode()).hexdigest()[:16]}:1"}


def _location(path: str, hotspot: Hotspot) -> dict[str, Any]:
    return {
        "physicalLocation": {
            "artifactLocation": {"uri": quote(path)},
            "region": {"startLine": hotspot.start, "endLine": hotspot.end},
        }
    }
