"""package.json, for JavaScript and TypeScript."""

import json
import posixpath
import re
from typing import Any

from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.manifests.package import (
    BuildTool,
    ManifestFiles,
    Package,
    folder_of,
    table,
    text_of,
)

_AT_RUN_TIME = ("dependencies", "peerDependencies", "optionalDependencies")
_RUNS_IT = re.compile(r"(start|serve|deploy|dev)(:.*)?")
_DOCUMENTATION_SITE = re.compile(
    r"@docusaurus/core|vitepress|vuepress|nextra|fumadocs-core|@astrojs/starlight|docus|rspress"
)


def _package(path: str, files: ManifestFiles) -> Package:
    manifest, folder = json.loads(text_of(files, path)), folder_of(path)
    needs = {name: str(wish) for key in _AT_RUN_TIME for name, wish in table(manifest, key).items()}
    tools, scripts = table(manifest, "devDependencies"), table(manifest, "scripts")
    entries = _paths([manifest.get(key) for key in ("main", "module", "exports", "bin")])
    is_private = manifest.get("private") in (True, "true")
    is_workspace = "workspaces" in manifest or f"{folder}pnpm-workspace.yaml" in files
    # The scripts of a workspace's root run its members, and its `dev` is no application.
    is_run = any(map(_RUNS_IT.fullmatch, scripts)) and not is_workspace
    is_documentation = any(map(_DOCUMENTATION_SITE.fullmatch, [*needs, *tools]))
    has_entry = any(folder + entry in files for entry in entries)
    is_built = bool(entries) and "build" in scripts and not any("bench" in key for key in scripts)
    listed = _paths(manifest.get("files"))
    ships = frozenset(name.partition("/")[0] for name in [*listed, *entries])
    return Package(
        names=frozenset({str(manifest.get("name"))}),
        is_published=not is_private and "name" in manifest and bool(entries or listed),
        is_private=is_private or not (entries or listed),
        is_application=is_run or "bin" in manifest or "start" in scripts,
        is_inert=not (has_entry or is_built)
        and all(wish.startswith(("workspace:", "file:", "link:", "*")) for wish in needs.values()),
        purpose=SkipReason.UNPUBLISHED if is_documentation and not is_workspace else None,
        needs=frozenset(needs),
        develops_with=frozenset(tools),
        ships=ships if (listed and not is_private) or is_workspace else None,
        is_workspace=is_workspace,
    )


def _paths(value: Any) -> list[str]:
    """Every path in a field, however deeply it is nested."""
    if isinstance(value, dict | list):
        parts = value.values() if isinstance(value, dict) else value
        return [path for part in parts for path in _paths(part)]
    return [posixpath.normpath(value).lstrip("/")] if isinstance(value, str) else []


def _versions(text: str) -> dict[str, str]:
    manifest = json.loads(text)
    return {
        name: str(wish)
        for key in ("peerDependencies", "devDependencies", "optionalDependencies", "dependencies")
        for name, wish in table(manifest, key).items()
    }


TOOL = BuildTool(_versions, _package)
