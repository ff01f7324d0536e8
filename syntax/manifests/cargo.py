"""Cargo.toml, for Rust."""

import tomllib
from typing import Any

from faultcast.syntax.manifests.package import (
    BuildTool,
    ManifestFiles,
    Package,
    folder_of,
    table,
    text_of,
)


def _package(path: str, files: ManifestFiles) -> Package:
    manifest, folder = tomllib.loads(text_of(files, path)), folder_of(path)
    package = table(manifest, "package")
    publish = package.get("publish", True)
    if isinstance(publish, dict):  # it is inherited from the workspace
        root = tomllib.loads(text_of(files, "Cargo.toml"))
        publish = table(root, "workspace", "package").get("publish", True)
    is_program = "bin" in manifest or f"{folder}src/main.rs" in files
    return Package(
        names=frozenset({str(package.get("name"))}),
        is_published=bool(package and publish),
        is_private=not publish,
        is_application=is_program or "crate-type" in table(manifest, "lib"),
        needs=frozenset(_dependencies(manifest, "dependencies", "build-dependencies")),
        develops_with=frozenset(_dependencies(manifest, "dev-dependencies")),
        ships=None if "bin" in manifest else frozenset({"src"}),
    )


def _dependencies(manifest: dict[str, Any], *kinds: str) -> dict[str, str]:
    found = {}
    for section in (manifest, *table(manifest, "target").values()):
        for kind in kinds:
            for name, wish in table(section, kind).items():
                details = wish if isinstance(wish, dict) else {"version": wish}
                found[details.get("package", name)] = str(details.get("version", ""))
    return found


def _versions(text: str) -> dict[str, str]:
    manifest = tomllib.loads(text)
    own = _dependencies(manifest, "dev-dependencies", "build-dependencies", "dependencies")
    return own | _dependencies(table(manifest, "workspace"), "dependencies")


TOOL = BuildTool(_versions, _package)
