"""Finds the folders that a repository's manifests set apart from its product.

A private package may be an application, so being private is never enough. The manifest must also
show that the package serves development, and no package of the product may depend on it.
"""

import re
from collections.abc import Collection, Iterator, Mapping

from faultcast.mining.scope.production import Scope
from faultcast.syntax.languages.skipping import SkipReason
from faultcast.syntax.manifests.package import ManifestFiles, Package, folder_of
from faultcast.syntax.manifests.registry import read_package

_SUPPORTING = re.compile(
    r"docs?|documentation|bench(es|marks?)?|perf(tests?)?|playgrounds?|examples?|demos?|fixtures"
    r"|e2e|tests|xtask|scripts"
)
_DOUBTFUL = re.compile(r"test(ing|kit|utils?)?|mocks?")  # an application may be named so too
_SIDE_FOLDER = re.compile(r"docs?|scripts?|tools|tooling|bench|perf|\..+")
_DEPLOYMENTS = ("Dockerfile", "Procfile", "serverless.yml", "wrangler.toml", "index.html")
_APPLICATION_HOMES = re.compile(r"(^|/)(apps|services|functions)/")


def places_set_apart(
    manifests: Collection[str], sources: Collection[str], files: ManifestFiles
) -> dict[str, SkipReason | None]:
    """Entries for `Scope.set_apart`.

    `sources` are the files that would be production code by their paths.
    """
    holding_code = {path[: slash + 1] for path in sources for slash in _slashes(path)} | {""}
    packages = {
        path: package
        for path in manifests
        if folder_of(path) in holding_code and (package := read_package(path, files))
    }
    published = {name for each in packages.values() if each.is_published for name in each.names}
    apart = {
        path: reason
        for path, package in packages.items()
        if (reason := _own_reason(folder_of(path), package, published, files))
    }
    while needed := _needed_by_the_rest(packages, apart):
        apart = {path: reason for path, reason in apart.items() if path not in needed}
    places: dict[str, SkipReason | None] = {folder_of(path): why for path, why in apart.items()}
    kept = {path: package for path, package in packages.items() if path not in apart}
    places |= dict.fromkeys(_beside_the_product(kept, sources), SkipReason.UNPUBLISHED)
    outer = tuple(places)
    places |= {folder_of(path): None for path in kept if path.startswith(outer)}
    # If nothing else is left, these are the product after all.
    scope = Scope(set_apart=tuple(places.items()))
    return {} if all(map(scope.reason_set_apart, sources)) else places


def _slashes(path: str) -> Iterator[int]:
    return (at for at, character in enumerate(path) if character == "/")


def _own_reason(
    folder: str, package: Package, published: set[str], files: ManifestFiles
) -> SkipReason | None:
    """Why a package is no part of the product, unless the product depends on it."""
    if not (folder and package.is_private):
        return None
    if package.purpose:
        return package.purpose
    words = re.split(r"[-_.]", folder[:-1].rpartition("/")[2].lower())
    is_deployed = any(folder + name in files for name in _DEPLOYMENTS)
    if package.is_application or is_deployed or _APPLICATION_HOMES.search(folder):
        is_apart = bool(published and _SUPPORTING.fullmatch(words[-1]))
    else:
        # Nothing runs it, and it exists to try out what the repository publishes.
        is_trial = package.is_inert and published & (package.needs | package.develops_with)
        is_named = _SUPPORTING.fullmatch(words[-1]) or any(map(_DOUBTFUL.fullmatch, words))
        is_apart = bool(is_trial or is_named)
    return SkipReason.UNPUBLISHED if is_apart else None


def _needed_by_the_rest(packages: Mapping[str, Package], apart: Collection[str]) -> set[str]:
    needs = {
        name
        for path, package in packages.items()
        if path not in apart and not package.is_workspace
        for name in package.needs
    }
    return {path for path in apart if packages[path].names & needs}


def _beside_the_product(packages: Mapping[str, Package], sources: Collection[str]) -> set[str]:
    """Scripts, tools and documents that lie in a package's folder, outside what it ships."""
    by_folder: dict[str, list[Package]] = {}
    for path, package in packages.items():
        by_folder.setdefault(folder_of(path), []).append(package)
    publishes = any(package.is_published for package in packages.values())
    found, with_own_sources = set(), set()
    for path in sources:
        folders = ["", *(path[: slash + 1] for slash in _slashes(path))]
        folder = next((each for each in reversed(folders) if each in by_folder), None)
        if folder is None:
            continue
        name, slash, rest = path[len(folder) :].partition("/")
        owners = by_folder[folder]
        if any(name in (owner.ships or ()) for owner in owners):
            continue
        if slash and _SIDE_FOLDER.fullmatch(name):
            if any(owner.ships is not None and not _runs(owner) for owner in owners):
                found.add(f"{folder}{name}/")
            if rest == "__init__.py" or "/src/" in f"/{rest}":
                with_own_sources.add(f"{folder}{name}/")
        elif not slash and publishes and all(map(_only_gathers, owners)):
            found.add(f"{folder}*")
    return found - with_own_sources


def _runs(package: Package) -> bool:
    """An application's scripts may be part of how it runs."""
    return package.is_workspace and not _only_gathers(package)


def _only_gathers(package: Package) -> bool:
    return package.is_workspace and package.is_inert and not package.is_application
