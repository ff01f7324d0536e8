"""The report's checks in GitLab's Code Quality format."""

import hashlib
import json
from collections import Counter

from faultcast.bot.report.render.escape import visible
from faultcast.bot.report.schema import Report


def render_code_quality(report: Report) -> str:
    findings = []
    seen: Counter[object] = Counter()
    for check in report.checks:
        # Lines move between pushes, and GitLab shows findings that share a fingerprint as one.
        identity = check.path, check.function, check.kind, check.text
        seen[identity] += 1
        findings.append(
            {
                "description": visible(check.text),
                "check_name": f"faultcast/{check.kind}",
                "fingerprint": hashlib.sha256(
                    ascii((identity, seen[identity])).encode()
                ).hexdigest(),
                "severity": "minor",  # something to check, not a defect found
                "location": {"path": check.path, "lines": {"begin": check.start, "end": check.end}},
            }
        )
    return json.dumps(findings, indent=2) + "\n"
