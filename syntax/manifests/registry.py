"""The manifests, by file name. The reader of each is imported when a file first needs it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from importlib import import_module

from faultcast.syntax.manifests.package import BuildTool, ManifestFiles, Package

# Each pattern with the module that reads such a file, and the name of its BuildTool there.
_READERS = {
    r"package\.json": "npm:TOOL",
    r"pom\.xml": "maven:TOOL",
    r"build\.gradle(?:\.kts)?": "gradle:TOOL",
    r"[^/]*\.versions\.toml|[^/]*\.gradle(?:\.kts)?": "gradle:CATALOGUE",
    r"Cargo\.toml": "cargo:TOOL",
    r"[^/]*\.csproj": "dotnet:TOOL",
    r"Directory\.\w+\.props": "dotnet:CATALOGUE",
    r"pyproject\.toml": "python:TOOL",
    r"setup\.(?:py|cfg)|(?:requirements/)?[^/]*(?:requirements|constraints)[^/]*\.(?:txt|in)"
    r"|requirements/[^/]*\.(?:txt|in)": "python:REQUIREMENTS",
    r"go\.mod": "lists:GO",
    r"conanfile\.(?:txt|py)": "lists:CONAN",
    r"vcpkg\.json": "lists:VCPKG",
}
_MANIFEST = re.compile("|".join(f"({pattern})" for pattern in _READERS))
# A manifest that is malformed says nothing. XML's errors are SyntaxErrors.
_MALFORMED = (ValueError, TypeError, AttributeError, KeyError, SyntaxError, RecursionError)


def is_manifest(path: str) -> bool:
    return _reader_of(path) is not None


def read_package(path: str, files: ManifestFiles) -> Package | None:
    if (tool := _tool_of(path)) and tool.package:
        with suppress(*_MALFORMED):
            return tool.package(path, files)
    return None


def dependency_versions(path: str, content: bytes) -> Mapping[str, str]:
    """The version that a manifest asks for, by the name of the dependency."""
    if tool := _tool_of(path):
        with suppress(*_MALFORMED):
            return tool.versions(content.decode("utf-8-sig", "replace"))
    return {}


def _reader_of(path: str) -> str | None:
    folder, _, name = path.rpartition("/")
    found = _MANIFEST.fullmatch(f"requirements/{name}" if folder.endswith("requirements") else name)
    return list(_READERS.values())[(found.lastindex or 0) - 1] if found else None


def _tool_of(path: str) -> BuildTool | None:
    if not (reader := _reader_of(path)):
        return None
    module, name = reader.split(":")
    tool: BuildTool = getattr(import_module(f"{__package__}.{module}"), name)
    return tool
