"""Manifests that only list dependencies: go.mod, and those of Conan and vcpkg for C and C++."""

import json
import re

from faultcast.syntax.manifests.package import BuildTool


def _go_versions(text: str) -> dict[str, str]:
    """From version 2 on, a module's path ends in its major version."""
    required = re.findall(r"^(?:require)?[ \t]+(\S+?)(?:[/.]v\d+)? v(\d\S*)[ \t\r]*$", text, re.M)
    return dict(required)


def _conan_versions(text: str) -> dict[str, str]:
    return dict(re.findall(r"(?:^|[\"'])([a-z][\w.+-]*)/\[?[>=~^]*(\d[\w.]*)", text, re.M))


def _vcpkg_versions(text: str) -> dict[str, str]:
    manifest = json.loads(text)
    return {
        entry["name"]: str(entry.get("version") or entry.get("version>=", ""))
        for entry in (*manifest.get("dependencies", ()), *manifest.get("overrides", ()))
        if isinstance(entry, dict)
    }


GO, CONAN, VCPKG = map(BuildTool, (_go_versions, _conan_versions, _vcpkg_versions))
