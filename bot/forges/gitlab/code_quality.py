"""The report's checks in GitLab's Code Quality format."""

import json

from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.render.marks import check_marks
from faultcast.bot.report.schema import Report


def render_code_quality(report: Report) -> str:
    findings = [
        {
            "description": visible(mark.text),
            "check_name": f"faultcast/{mark.kind}",
            "fingerprint": mark.fingerprint,
            "severity": "minor",  # something to check, not a defect found
            "location": {
                "path": mark.place.path,
                "lines": {"begin": mark.place.start, "end": mark.place.end},
            },
        }
        for mark in check_marks(report)
    ]
    return json.dumps(findings, indent=2) + "\n"
