"""pyproject.toml, setup.py and lists of requirements, for Python."""

import re
import tomllib

from faultcast.syntax.manifests.package import (
    BuildTool,
    ManifestFiles,
    Package,
    folder_of,
    table,
    text_of,
)

_REQUIREMENT = re.compile(
    r"(?:^[ \t]*+|[\"'])([A-Za-z][\w.-]*)(?:\[[^\]\n]{0,200}\])? ?(?:[=~>]=|>) ?(\d[\w.]*)",
    re.MULTILINE,
)


def _package(path: str, files: ManifestFiles) -> Package | None:
    text, folder = text_of(files, path), folder_of(path)
    manifest = tomllib.loads(text)
    project = table(manifest, "project") or table(manifest, "tool", "poetry")
    if not project:
        return None
    wanted = project.get("dependencies", ())
    is_private = "Private ::" in text or table(manifest, "tool", "uv").get("package") is False
    is_published = "build-system" in manifest and not is_private
    # A wheel holds packages. Scripts are part of it only if the manifest lists them.
    lists_scripts = "script-files" in text or "scripts=" in text_of(files, f"{folder}setup.py")
    return Package(
        names=frozenset({_key(str(project.get("name")))}),
        is_published=is_published,
        is_private=is_private,
        is_application="scripts" in project,
        needs=frozenset(_key(re.split(r"[^\w.-]", requirement)[0]) for requirement in wanted),
        ships=frozenset({"src"}) if is_published and not lists_scripts else None,
    )


def _key(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


def _listed_versions(text: str) -> dict[str, str]:
    return {_key(name): version for name, version in _REQUIREMENT.findall(text)}


def _versions(text: str) -> dict[str, str]:
    poetry = table(tomllib.loads(text), "tool", "poetry", "dependencies")
    return _listed_versions(text) | {
        _key(name): str(wish.get("version", "") if isinstance(wish, dict) else wish)
        for name, wish in poetry.items()
    }


TOOL = BuildTool(_versions, _package)
REQUIREMENTS = BuildTool(_listed_versions)
