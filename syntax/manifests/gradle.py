"""build.gradle and its version catalogue, for Java and Kotlin.

A build script is a program, so only what it says in plain sight is read.
"""

import re

from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.manifests.package import BuildTool, ManifestFiles, Package, folder_of, text_of

_PROJECT = re.compile(
    r"\b(\w++)[\s(]++(?:\w+\()?(?:project\s*\((?:path\s*[:=]\s*)?[\"']([\w:.-]+)|projects\.([\w.]+))"
)
_APPLICATION = re.compile(r"\bapplication\b|springframework\.boot|dynamic.?feature|mainClass", re.I)
_BUILD_LOGIC = re.compile(r"kotlin-dsl|groovy-gradle-plugin|java-gradle-plugin")
_COORDINATES = re.compile(r"[\"'][\w.-]+:([\w.-]+):(\d[^\"':]*)")
_NAMED_VERSION = re.compile(
    r"^[ \t]*+(?:val |def |ext\.)?([\w.-]+)\s*[=:]\s*(?:\{.*\bversion\s*=\s*)?[\"'](\d+\.[^\"']*)",
    re.M,
)


def _package(path: str, files: ManifestFiles) -> Package:
    script, folder = text_of(files, path), folder_of(path)
    uses = [(how, _key(named or typed)) for how, named, typed in _PROJECT.findall(script)]
    # A parent's script or a convention plugin may publish a module whose own script is silent.
    shared = [
        text_of(files, name) for name in ("build.gradle", "build.gradle.kts") if name in files
    ]
    has_conventions = any(
        f"{name}/build.gradle{ending}" in files
        for name in ("buildSrc", "build-logic")
        for ending in ("", ".kts")
    )
    is_published = "publish" in script.lower()
    is_build_logic = bool(_BUILD_LOGIC.search(script)) and folder.startswith(("build", "gradle/"))
    may_be_published = is_published or has_conventions or "publish" in "".join(shared).lower()
    return Package(
        names=frozenset({_key(folder), _key(folder[:-1].rpartition("/")[2])}),
        is_published=is_published and not is_build_logic,
        is_private=is_build_logic or not may_be_published,
        is_application=bool(_APPLICATION.search(script)),
        purpose=SkipReason.UNPUBLISHED if is_build_logic else None,
        needs=frozenset(name for how, name in uses if "test" not in how.lower()),
        develops_with=frozenset(name for how, name in uses if "test" in how.lower()),
        ships=None if "srcDir" in script else frozenset({"src"}),
    )


def _key(name: str) -> str:
    """The same for the folder `core/net-api`, `:core:net-api` and `projects.core.netApi`."""
    return re.sub(r"[\W_]", "", name).lower()


def _versions(text: str) -> dict[str, str]:
    named = {
        re.sub(r"[._-]?[vV]ersion$", "", name): version
        for name, version in _NAMED_VERSION.findall(text)
        if name not in ("version", "versionName")
    }
    return named | dict(_COORDINATES.findall(text))


TOOL = BuildTool(_versions, _package)
CATALOGUE = BuildTool(_versions)
