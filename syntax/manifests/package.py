"""A package as its manifest describes it, in the same terms for every build tool."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol

from msgspec import Struct

from faultcast.syntax.languages.skipping import SkipReason


class ManifestFiles(Protocol):
    """The files of one commit."""

    def __contains__(self, path: object) -> bool: ...

    def read(self, path: str) -> bytes: ...


class Package(Struct, frozen=True):
    names: frozenset[str]  # by which other manifests refer to it
    is_published: bool = False
    is_private: bool = False  # if neither is set, the manifest does not say
    is_application: bool = False  # the manifest shows a way to run or deploy it
    is_inert: bool = False  # the manifest shows that nothing can run it by itself
    purpose: SkipReason | None = None  # if it is built on a framework for tests or the like
    needs: frozenset[str] = frozenset()
    develops_with: frozenset[str] = frozenset()  # what only its tests and tools need
    ships: frozenset[str] | None = None  # the only top-level names that may hold its product
    is_workspace: bool = False  # it only gathers other packages


class BuildTool(Struct, frozen=True):
    """Both functions may raise ValueError, TypeError or the like if a manifest is malformed."""

    versions: Callable[[str], Mapping[str, str]]  # the version of each dependency in a manifest
    package: Callable[[str, ManifestFiles], Package | None] | None = None


def text_of(files: ManifestFiles, path: str) -> str:
    return files.read(path).decode("utf-8-sig", "replace")


def folder_of(path: str) -> str:
    """With its final slash, and empty for the repository's root."""
    return path[: path.rfind("/") + 1]


def table(document: Any, *keys: str) -> dict[str, Any]:
    """The table at these keys of a JSON or TOML document. It is empty if there is none."""
    for key in keys:
        document = document.get(key) if isinstance(document, dict) else None
    return document if isinstance(document, dict) else {}
