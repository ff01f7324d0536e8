"""pom.xml, for Java and Kotlin."""

import posixpath
import re
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.manifests.package import BuildTool, ManifestFiles, Package, folder_of, text_of

_MAX_PARENTS = 8
_DEPLOYING_PLUGINS = {"maven-deploy-plugin", "maven-install-plugin"}
_DEPLOYING_SWITCHES = ("maven.deploy.skip", "maven.install.skip", "skipPublishing")
_APPLICATION_PLUGIN = re.compile(r"spring-boot|quarkus|micronaut|jib|docker|appassembler|assembly")
_BENCHMARK_HARNESSES = {"jmh-core", "caliper"}


def _package(path: str, files: ManifestFiles) -> Package:
    lineage = _lineage(path, files)
    pom = lineage[0]
    properties = {
        name: value for each in lineage[::-1] for name, value in _properties(each).items()
    }
    scopes = {
        _text(dependency, "artifactId"): _text(dependency, "scope")
        for each in lineage[::-1]
        for dependency in each.iterfind("{*}dependencies/{*}dependency")
    }
    needs = frozenset(name for name, scope in scopes.items() if scope != "test")
    skips = {
        _text(plugin, "artifactId"): skip
        for each in lineage[::-1]
        for plugin in each.iterfind("{*}build//{*}plugin")
        if (skip := _text(plugin, "configuration/{*}skip"))
    }
    if any("central-publishing" in _text(plugin, "artifactId") for plugin in _plugins(lineage)):
        skips.pop("maven-deploy-plugin", None)  # that plugin deploys in its place
    switches = [
        *(_filled(skips.get(plugin, ""), properties) for plugin in _DEPLOYING_PLUGINS),
        *map(properties.get, _DEPLOYING_SWITCHES),
    ]
    own_plugins = [_text(plugin, "artifactId") for plugin in _plugins([pom])]
    is_parent = _text(pom, "packaging") == "pom"
    return Package(
        names=frozenset({_text(pom, "artifactId")}),
        is_published="true" not in switches and not is_parent,
        is_private="true" in switches and not is_parent,
        is_application=_text(pom, "packaging") in ("war", "ear")
        or any(map(_APPLICATION_PLUGIN.search, own_plugins)),
        purpose=SkipReason.BENCHMARK if needs & _BENCHMARK_HARNESSES else None,
        needs=needs,
        develops_with=frozenset(scopes.keys() - needs),
        ships=None if _text(pom, "build/{*}sourceDirectory") else frozenset({"src"}),
    )


def _lineage(path: str, files: ManifestFiles) -> list[Element]:
    """The POM, and then those of its parents that the repository holds."""
    lineage = [_parsed(text_of(files, path))]
    while len(lineage) < _MAX_PARENTS and (parent := lineage[-1].find("{*}parent")) is not None:
        relative = (_text(parent, "relativePath") or "..").removesuffix("pom.xml")
        path = posixpath.normpath(posixpath.join(folder_of(path), relative, "pom.xml"))
        if path not in files:
            break
        lineage.append(_parsed(text_of(files, path)))
    return lineage


@lru_cache(maxsize=64)  # all modules of a project share one large parent
def _parsed(text: str) -> Element:
    return fromstring(text)


def _plugins(poms: list[Element]) -> list[Element]:
    return [plugin for pom in poms for plugin in pom.iterfind(".//{*}plugin")]


def _text(element: Element, child: str) -> str:
    return element.findtext(f"{{*}}{child}", "").strip()


def _properties(pom: Element) -> dict[str, str]:
    found = pom.iterfind("{*}properties/*")
    return {each.tag.rpartition("}")[2]: (each.text or "").strip() for each in found}


def _filled(text: str, properties: dict[str, str]) -> str:
    return re.sub(r"\$\{([^}]*)\}", lambda name: properties.get(name[1], ""), text)


def _versions(text: str) -> dict[str, str]:
    pom = fromstring(text)
    properties = _properties(pom)
    # Another module may be the one that uses a property such as `jackson.version`.
    versions = {
        name.removesuffix(".version"): value
        for name, value in properties.items()
        if name.endswith(".version") and f"${{{name}}}" not in text
    }
    own_group = _text(pom, "groupId") or _text(pom, "parent/{*}groupId")
    for used in (*pom.iterfind(".//{*}dependency"), *pom.iterfind("{*}parent")):
        if _text(used, "groupId") != own_group:
            versions[_text(used, "artifactId")] = _filled(_text(used, "version"), properties)
    return versions


TOOL = BuildTool(_versions, _package)
